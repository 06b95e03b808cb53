// NumPy's .npz: a zip archive of .npy files, which may be the parts of one SciPy sparse matrix.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "data/formats/readers.hpp"
#include "support/system/archive.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using NpzFiles = std::map<std::string, std::string>;

Matrix npz_array(std::string bytes, const std::string& name, bool may_be_empty = false) {
  const std::size_t size = bytes.size();
  std::istringstream stream(std::move(bytes));
  return parse_npy(stream, size, name, may_be_empty);
}

/// The arrays `data`, `indices` and so on, whose names may share a prefix such as `adj_`.
class SparseArrays {
 public:
  SparseArrays(NpzFiles files, std::string prefix, std::string source)
      : files_(std::move(files)), prefix_(std::move(prefix)), source_(std::move(source)) {}

  Matrix matrix() {
    const std::string layout = read_layout();
    const arma::uvec shape = counts("shape");
    if (shape.n_elem != 2) {
      throw InputError({source_}, "its sparse array does not have two dimensions");
    }
    check_shape(shape.max(), 0, {source_});
    const bool row_major = layout != "csc";
    const arma::vec values = numbers("data");
    require_memory(64.0 * values.n_elem, "reading " + source_);
    const arma::uword outer_size = shape[row_major ? 0 : 1];
    const arma::uword inner_size = shape[row_major ? 1 : 0];
    const arma::uvec outer =
        layout == "coo" ? counts("row") : spread(counts("indptr"), outer_size, values.n_elem);
    const arma::uvec inner = counts(layout == "coo" ? "col" : "indices");
    check(outer.n_elem == values.n_elem && inner.n_elem == values.n_elem &&
          arma::all(outer < outer_size) && arma::all(inner < inner_size));
    if (values.empty()) {
      return {Features(arma::sp_mat(inner_size, outer_size)), row_major};
    }
    // As in SciPy, repeated entries add up.
    arma::sp_mat cells(true, arma::join_cols(inner.t(), outer.t()), values, inner_size, outer_size);
    cells.remove_zeros();
    check(!cells.has_inf());
    return {Features(std::move(cells)), row_major};
  }

 private:
  void check(bool holds) const {
    if (!holds) {
      throw InputError({source_},
                       "its sparse matrix is damaged; write it with scipy.sparse.save_npz");
    }
  }

  /// Its three letters end the file, as bytes or as UTF-32.
  std::string read_layout() {
    const auto found = files_.find(prefix_ + "format.npy");
    std::string layout = found == files_.end() ? "csr" : found->second;
    std::erase(layout, '\0');
    layout.erase(0, std::max<std::size_t>(layout.size(), 3) - 3);
    if (layout != "csr" && layout != "csc" && layout != "coo") {
      throw InputError({source_}, fmt::format("its sparse matrix has the format {}; call tocsr() "
                                              "before you save it",
                                              in_quotes(layout)));
    }
    return layout;
  }

  arma::vec numbers(const std::string& part) {
    const auto found = files_.find(prefix_ + part + ".npy");
    check(found != files_.end());
    const std::string name = fmt::format("{} ({}{})", source_, printable(prefix_), part);
    return arma::vectorise(npz_array(std::move(found->second), name, true).stored.dense());
  }

  arma::uvec counts(const std::string& part) {
    const arma::vec given = numbers(part);
    check(std::ranges::all_of(given, [](double count) { return count >= 0 && count < 0x1p53; }));
    return arma::conv_to<arma::uvec>::from(given);
  }

  /// For each entry, the row or column in whose run it lies.
  arma::uvec spread(const arma::uvec& starts, std::size_t runs, std::size_t entries) const {
    check(starts.n_elem == runs + 1 && starts.front() == 0 && starts.back() == entries &&
          starts.is_sorted());
    arma::uvec owners(entries);
    for (std::size_t run = 0; run < runs; ++run) {
      std::fill_n(owners.begin() + starts[run], starts[run + 1] - starts[run], run);
    }
    return owners;
  }

  NpzFiles files_;
  std::string prefix_;
  std::string source_;
};

/// What `variable` may be: each array, but for a sparse matrix the prefix of its parts.
std::vector<std::string> npz_variables(const NpzFiles& files) {
  constexpr std::string_view marker = "_indptr.npy";
  std::vector<std::string> names;
  for (const auto& [file, content] : files) {
    const std::string prefix = file.substr(0, file.rfind('_'));
    if (file.ends_with(marker)) {
      names.push_back(prefix);
    } else if (file.ends_with(".npy") && !files.contains(prefix + std::string(marker))) {
      names.push_back(file.substr(0, file.size() - 4));
    }
  }
  return names;
}

}  // namespace

Matrix parse_npz(std::string_view bytes, const std::string& variable, const std::string& source,
                 const Location& named_at) {
  if (!bytes.starts_with("PK")) {
    throw InputError({source},
                     "this is not a NumPy .npz file; write one with numpy.savez or "
                     "scipy.sparse.save_npz");
  }
  const NpzFiles listed = unzip(bytes, source, [](const std::string&) { return false; });
  const auto sparse = [&](const std::string& prefix) {
    const auto is_part = [&](const std::string& file) { return file.starts_with(prefix); };
    return SparseArrays(unzip(bytes, source, is_part), prefix, source).matrix();
  };
  if (variable.empty() && listed.contains("shape.npy") && listed.contains("data.npy")) {
    return sparse("");
  }
  const std::vector<std::string> names = npz_variables(listed);
  const std::string name = variable.empty() && names.size() == 1 ? names.front() : variable;
  if (const std::string file = name + ".npy"; listed.contains(file)) {
    NpzFiles files = unzip(bytes, source, [&](const std::string& other) { return other == file; });
    return npz_array(std::move(files.at(file)), fmt::format("{} ({})", source, printable(name)));
  }
  if (listed.contains(name + "_indptr.npy")) {
    return sparse(name + "_");
  }
  throw InputError(
      named_at, fmt::format("{}; it has {}",
                            variable.empty()
                                ? "a data set file must say which 'variable' to take from " + source
                                : fmt::format("{} has no variable {}", source, in_quotes(name)),
                            names.empty() ? "no arrays" : list_names(names)));
}

}  // namespace hgl
