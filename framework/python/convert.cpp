#include "python/convert.hpp"

#include <algorithm>
#include <cmath>

namespace hgl::python {
namespace {

template <class Cell>
Vector<Cell> part_of(nb::handle csr, const char* name) {
  return nb::cast<Vector<Cell>>(csr.attr(name));
}

void check_weight(double weight) {
  if (!std::isfinite(weight) || weight < 0) {
    throw InputError("the weights of hyperedges must be finite and not negative, but one is " +
                     Value(weight).text());
  }
}

/// Entries that share a place are summed.
class Entries {
 public:
  void add(std::size_t row, std::size_t column, double value) {
    places_.insert(places_.end(), {column, row});
    values_.push_back(value);
  }

  nb::object csr(std::size_t rows, std::size_t columns) const {
    const arma::umat places(places_.data(), 2, values_.size());
    return to_csr(arma::sp_mat(true, places, arma::vec(values_), columns, rows));
  }

 private:
  std::vector<arma::uword> places_;
  std::vector<double> values_;
};

/// What two opposite arcs have in common is one edge, so that a symmetric Laplacian gives the pair
/// the larger of their weights, as it does in an undirected graph.
EdgeSet to_graph(nb::handle weights, bool is_directed) {
  const arma::sp_mat matrix = from_csr(weights);
  if (!matrix.is_finite()) {
    throw InputError("the weights of edges must be finite");
  }
  EdgeSet graph;
  for (auto cell = matrix.begin(); cell != matrix.end(); ++cell) {
    const double back = is_directed ? matrix(cell.col(), cell.row()) : *cell;
    const double common = std::clamp(back, std::min(*cell, 0.0), std::max(*cell, 0.0));
    if (common != 0 && cell.col() < cell.row()) {
      graph.add_edge(cell.col(), cell.row(), common);
    }
    // One arc, be it of weight 0, marks the graph as directed.
    if (is_directed && (common != *cell || !graph.is_directed())) {
      graph.add_arc(cell.col(), cell.row(), *cell - common);
    }
  }
  return graph;
}

EdgeSet to_hyperedges(const nb::list& sides, const Vector<double>& weights, Expansion expansion) {
  std::vector<arma::sp_mat> matrices;
  for (const nb::handle side : sides) {
    matrices.push_back(from_csr(side));
    if (weights.size() != matrices.back().n_cols) {
      throw InputError("there are " + std::to_string(matrices.back().n_cols) + " hyperedges, but " +
                       std::to_string(weights.size()) + " weights");
    }
  }
  EdgeSet set(expansion);
  for (std::size_t edge = 0; edge < weights.size(); ++edge) {
    std::vector<EdgeSet::Member> members;
    for (std::size_t side = 0; side < matrices.size(); ++side) {
      const arma::sp_mat& matrix = matrices[side];
      const Role role =
          matrices.size() == 1 ? Role::both : std::array{Role::tail, Role::head}.at(side);
      for (std::size_t at = matrix.col_ptrs[edge]; at < matrix.col_ptrs[edge + 1]; ++at) {
        check_weight(matrix.values[at]);
        members.push_back({static_cast<Index>(matrix.row_indices[at]), matrix.values[at], role});
      }
    }
    check_weight(weights.data()[edge]);
    set.add_members(std::move(members), weights.data()[edge]);
  }
  return set;
}

nb::object graph_csr(const EdgeSet& graph, std::size_t nodes, bool keeps_direction) {
  Entries entries;
  for (std::size_t at = 0; at < graph.edges().size(); ++at) {
    const auto [a, b, weight] = graph.edges()[at];
    entries.add(a, b, weight);
    if (!keeps_direction || !graph.is_arc(at)) {
      entries.add(b, a, weight);
    }
  }
  return entries.csr(nodes, nodes);
}

}  // namespace

nb::str to_text(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

Value to_value(nb::handle tree, const std::string& source) {
  Value value;
  if (nb::isinstance<nb::dict>(tree)) {
    std::vector<Value::Entry> entries;
    for (const auto& [key, entry] : nb::borrow<nb::dict>(tree)) {
      entries.emplace_back(nb::cast<std::string>(key), to_value(entry, source));
    }
    value = Value::map(std::move(entries));
  } else if (nb::isinstance<nb::list>(tree)) {
    std::vector<Value> items;
    for (const nb::handle item : tree) {
      items.push_back(to_value(item, source));
    }
    value = Value::list(std::move(items));
  } else if (!tree.is_none()) {
    value = nb::cast<std::string>(tree);
  }
  return value.locate({source});
}

nb::object from_value(const Value& value) {
  if (value.is_map()) {
    nb::dict entries;
    for (const auto& [key, entry] : value.entries()) {
      entries[to_text(key)] = from_value(entry);
    }
    return entries;
  }
  if (value.is_list()) {
    nb::list items;
    for (const Value& item : value.items()) {
      items.append(from_value(item));
    }
    return items;
  }
  return value.is_null() ? nb::none() : nb::object(to_text(value.text()));
}

nb::object to_array(const std::vector<Index>& numbers) {
  const auto kept = std::make_shared<std::vector<std::int64_t>>(numbers.begin(), numbers.end());
  return array_over(kept->data(), {kept->size()}, kept);
}

arma::mat to_matrix(const Matrix& array) { return {array.data(), array.shape(1), array.shape(0)}; }

nb::object to_csr(const arma::sp_mat& matrix) {
  matrix.sync();
  const auto copy = []<class Cell>(const auto* first, std::size_t count, Cell /*type*/) {
    const auto kept = std::make_shared<std::vector<Cell>>(first, first + count);
    return array_over(kept->data(), {count}, kept);
  };
  return nb::module_::import_("scipy.sparse")
      .attr("csr_array")(nb::make_tuple(copy(matrix.values, matrix.n_nonzero, 0.0),
                                        copy(matrix.row_indices, matrix.n_nonzero, 0),
                                        copy(matrix.col_ptrs, matrix.n_cols + 1, 0)),
                         nb::make_tuple(matrix.n_cols, matrix.n_rows));
}

arma::sp_mat from_csr(nb::handle csr) {
  const auto [rows, columns] = nb::cast<std::pair<std::size_t, std::size_t>>(csr.attr("shape"));
  const auto starts = part_of<std::int64_t>(csr, "indptr");
  const auto places = part_of<std::int64_t>(csr, "indices");
  const auto values = part_of<double>(csr, "data");
  const std::span begins(starts.data(), starts.size());
  bool is_sound = begins.size() == rows + 1 && begins.front() == 0 &&
                  std::ranges::is_sorted(begins) && places.size() == values.size() &&
                  std::cmp_equal(begins.back(), values.size());
  for (std::size_t row = 0; is_sound && row < rows; ++row) {
    const std::span own(places.data() + begins[row], places.data() + begins[row + 1]);
    is_sound = own.empty() || (own.front() >= 0 && std::cmp_less(own.back(), columns) &&
                               std::ranges::adjacent_find(own, std::greater_equal()) == own.end());
  }
  if (!is_sound) {
    throw InputError("a sparse matrix is damaged: its indices are out of order or out of range");
  }
  // Filled in place, as Armadillo's constructors would need another copy of each array.
  arma::sp_mat matrix(columns, rows);
  matrix.mem_resize(values.size());
  std::ranges::copy(begins, arma::access::rwp(matrix.col_ptrs));
  std::copy_n(places.data(), places.size(), arma::access::rwp(matrix.row_indices));
  std::copy_n(values.data(), values.size(), arma::access::rwp(matrix.values));
  matrix.remove_zeros();
  return matrix;
}

nb::object from_features(const Features& features) {
  if (features.is_sparse()) {
    return to_csr(features.sparse());
  }
  return array_over(features.dense().memptr(), {features.instances(), features.dimensions()},
                    features);
}

EdgeSet to_edges(nb::handle edges, nb::handle detail, Expansion expansion) {
  return nb::isinstance<nb::bool_>(detail)
             ? to_graph(edges, nb::cast<bool>(detail))
             : to_hyperedges(nb::cast<nb::list>(edges), nb::cast<Vector<double>>(detail),
                             expansion);
}

nb::object from_graph(const EdgeSet& graph, std::size_t nodes) {
  return graph_csr(graph, nodes, false);
}

nb::object from_arcs(const EdgeSet& graph, std::size_t nodes) {
  return graph_csr(graph, nodes, true);
}

nb::object from_hyperedges(const EdgeSet& hyperedges, std::size_t nodes) {
  arma::mat weights(1, hyperedges.hyperedge_count());
  const auto all_but = [&](std::optional<Role> left_out) {
    Entries entries;
    for (std::size_t edge = 0; edge < weights.n_elem; ++edge) {
      for (const auto& [node, share, role] : hyperedges.members_of(edge)) {
        if (role != left_out) {
          entries.add(edge, node, share);
        }
      }
    }
    return entries.csr(weights.n_elem, nodes);
  };
  nb::list matrices;
  matrices.append(all_but({}));
  if (hyperedges.is_directed()) {
    matrices.append(all_but(Role::head));
    matrices.append(all_but(Role::tail));
  }
  for (std::size_t edge = 0; edge < weights.n_elem; ++edge) {
    weights[edge] = hyperedges.weight(edge);
  }
  return nb::make_tuple(matrices, to_array(std::move(weights)).attr("ravel")());
}

}  // namespace hgl::python
