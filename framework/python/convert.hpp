// Between Python's objects and hgl's. NumPy has an instance a row and hgl an instance a column, so
// the same memory serves both. Everything here needs the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <hgl/task.hpp>
#include <hgl/value.hpp>

namespace hgl::python {

namespace nb = nanobind;

/// For work that may take long, or that may call a Python plugin from another thread.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class Cell>
using Vector = nb::ndarray<const Cell, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Matrix = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// Bytes that are no UTF-8, as a file's name may hold, are replaced.
nb::str to_text(std::string_view text);

/// From None, texts, lists and dicts. Errors about the result name `source`.
Value to_value(nb::handle tree, const std::string& source);
nb::object from_value(const Value& value);

/// An array over `cells`, which keeps `owner` alive.
template <class Cell, class Owner>
nb::object array_over(Cell* cells, std::initializer_list<std::size_t> shape, Owner owner) {
  const nb::capsule keeper(new Owner(std::move(owner)),
                           [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
  static std::remove_const_t<Cell> nothing{};
  return nb::cast(nb::ndarray<nb::numpy, Cell>(cells == nullptr ? &nothing : cells, shape, keeper));
}

template <class Cell>
nb::object to_array(arma::Mat<Cell> matrix) {
  const auto kept = std::make_shared<arma::Mat<Cell>>(std::move(matrix));
  return array_over(kept->memptr(), {kept->n_cols, kept->n_rows}, kept);
}

nb::object to_array(const std::vector<Index>& numbers);
arma::mat to_matrix(const Matrix& array);

/// A SciPy CSR array with a row for each column of `matrix`, and back.
nb::object to_csr(const arma::sp_mat& matrix);
arma::sp_mat from_csr(nb::handle csr);

/// Dense features are lent read-only, and sparse ones are copied.
nb::object from_features(const Features& features);

/// From a square CSR array, and whether it is directed or else symmetric. Or from a list of arrays
/// with a row a hyperedge (of the members, or of the tails and the heads), and their weights.
EdgeSet to_edges(nb::handle edges, nb::handle detail, Expansion expansion = Expansion::zhou);
/// Symmetric; and with each arc only from its row to its column.
nb::object from_graph(const EdgeSet& graph, std::size_t nodes);
nb::object from_arcs(const EdgeSet& graph, std::size_t nodes);
/// A list of the members and, if directed, the tails and the heads; and the weights.
nb::object from_hyperedges(const EdgeSet& hyperedges, std::size_t nodes);

}  // namespace hgl::python
