#include "graph/terms/label_terms.hpp"

#include <fmt/format.h>

#include <hgl/conjugate_gradients.hpp>

#include "graph/problem/label_matrix.hpp"
#include "support/system/memory.hpp"

namespace hgl {

void clear_label_terms(Regularizer& regularizer, std::size_t labels) {
  const bool is_dense = labels <= most_dense_labels;
  regularizer.labels.zeros(is_dense ? labels : 0, is_dense ? labels : 0);
  regularizer.sparse_labels = is_dense ? std::nullopt : std::optional(Laplacian(labels));
}

void add_label_term(Regularizer& regularizer, const Laplacian& term) {
  if (regularizer.sparse_labels) {
    regularizer.sparse_labels = *regularizer.sparse_labels + term;
  } else {
    regularizer.labels += term.to_dense();
  }
}

Solution solve_with(const Solver& solver, const Problem& problem, const Stop& stop,
                    const Context& context) {
  const std::optional<Laplacian>& sparse = problem.regularizer.sparse_labels;
  if (!sparse || solver.handles_sparse_labels()) {
    return solver.solve(problem, stop, context);
  }
  const auto labels = static_cast<double>(sparse->nodes());
  require_memory(4 * labels * labels * sizeof(double),
                 fmt::format("the solver {}, for its matrix of {} labels,", solver.type(), labels));
  Problem dense = problem;
  dense.regularizer.labels = sparse->to_dense();
  dense.regularizer.sparse_labels.reset();
  return solver.solve(dense, stop, context);
}

Features stored_label_terms(const Regularizer& regularizer) {
  return regularizer.sparse_labels ? Features(label_entries(regularizer))
                                   : Features(regularizer.labels);
}

void solve_row_blocks(const Features& labels, const arma::mat& views, const arma::mat& diagonals,
                      arma::cube& blocks, const Context& context) {
  if (labels.instances() != blocks.n_rows || labels.dimensions() != blocks.n_rows ||
      views.n_rows != blocks.n_slices || views.n_cols != blocks.n_slices) {
    throw InputError("the parts of the model do not fit together");
  }
  const arma::sp_mat& terms = labels.sparse();
  const arma::vec of_label(terms.diag());
  // Each on its own, so that a row's scores do not depend on the rows that come with it.
  context.parallel_for(blocks.n_cols, [&](std::size_t row) {
    const arma::mat coupling = views + arma::diagmat(diagonals.col(row));
    arma::mat pull(blocks.n_rows, blocks.n_slices);
    arma::mat inverse(arma::size(pull));
    for (std::size_t view = 0; view < pull.n_cols; ++view) {
      std::copy_n(blocks.slice_colptr(view, row), pull.n_rows, pull.colptr(view));
      inverse.col(view) = of_label + coupling(view, view);
    }
    inverse.transform([](double diagonal) { return std::isnormal(diagonal) ? 1 / diagonal : 0; });
    const auto apply = [&](const arma::mat& flat) {
      const arma::mat x = arma::reshape(flat, arma::size(pull));
      arma::mat image = x * coupling;
      for (std::size_t view = 0; view < x.n_cols; ++view) {
        for (std::size_t label = 0; label < x.n_rows; ++label) {
          for (std::size_t at = terms.col_ptrs[label]; at < terms.col_ptrs[label + 1]; ++at) {
            image.at(label, view) += terms.values[at] * x.at(terms.row_indices[at], view);
          }
        }
      }
      image.reshape(arma::size(flat));
      return image;
    };
    // The pull on a far row may be so faint that its square would be 0.
    const double unit = std::max(arma::abs(pull).max(), std::numeric_limits<double>::min());
    arma::mat x;
    conjugate_gradients(
        apply, arma::reshape(pull, 1, pull.n_elem) / unit, x, {1e-12, 10 * pull.n_elem}, context,
        [&](const arma::mat& flat) -> arma::mat { return flat % inverse.as_col().t(); });
    x *= unit;
    for (std::size_t view = 0; view < pull.n_cols; ++view) {
      std::copy_n(x.colptr(view * pull.n_rows), pull.n_rows, blocks.slice_colptr(view, row));
    }
  });
}

}  // namespace hgl
