#include "inspect/matrix_market.hpp"

#include <algorithm>
#include <hgl/exchange.hpp>

namespace hgl {
namespace {

template <class Visit>
void for_each_in_column(const arma::sp_mat& matrix, std::size_t column, const Visit& visit) {
  for (arma::uword at = matrix.col_ptrs[column]; at < matrix.col_ptrs[column + 1]; ++at) {
    visit(matrix.row_indices[at], matrix.values[at]);
  }
}

/// Writes S − B Bᵀ a row at a time, so that the product is never held.
void write_symmetric(const arma::sp_mat& sparse, const arma::sp_mat& factor, OutputFile& file) {
  sparse.sync();
  factor.sync();
  const arma::sp_mat memberships = factor.t();
  const auto for_each_lower = [&](const MatrixEntries::Visit& visit) {
    std::vector<double> sums(sparse.n_rows);
    std::vector<Index> touched;
    for (Index row = 0; row < sparse.n_rows; ++row) {
      const auto add = [&](Index column, double value) {
        if (column <= row) {
          if (sums[column] == 0) {
            touched.push_back(column);
          }
          sums[column] += value;
        }
      };
      for_each_in_column(sparse, row, add);
      for_each_in_column(memberships, row, [&](Index hyperedge, double mine) {
        for_each_in_column(factor, hyperedge,
                           [&](Index column, double theirs) { add(column, -mine * theirs); });
      });
      std::sort(touched.begin(), touched.end());
      for (const Index column : touched) {
        if (const double value = std::exchange(sums[column], 0); value != 0) {
          visit(row, column, value);
        }
      }
      touched.clear();
    }
  };
  write_matrix_market({sparse.n_rows, sparse.n_rows, for_each_lower, true},
                      [&](std::string_view text) { file.write(text); });
}

}  // namespace

double expanded_entries(const LaplacianMatrices& laplacian) {
  const arma::sp_mat& factor = laplacian.factor;
  factor.sync();
  double squares = 0;
  for (std::size_t hyperedge = 0; hyperedge < factor.n_cols; ++hyperedge) {
    squares += std::pow(factor.col_ptrs[hyperedge + 1] - factor.col_ptrs[hyperedge], 2);
  }
  return std::min(squares, std::pow(factor.n_rows, 2)) / 2;
}

void write_laplacian(const LaplacianMatrices& laplacian, OutputFile& file) {
  write_symmetric(laplacian.sparse, laplacian.factor, file);
}

void write_sparse_part(const LaplacianMatrices& laplacian, OutputFile& file) {
  write_symmetric(laplacian.sparse, arma::sp_mat(laplacian.sparse.n_rows, 0), file);
}

void write_hyperedge_factor(const LaplacianMatrices& laplacian, OutputFile& file) {
  const arma::sp_mat memberships = laplacian.factor.t();
  const auto for_each = [&](const MatrixEntries::Visit& visit) {
    for (std::size_t node = 0; node < memberships.n_cols; ++node) {
      for_each_in_column(memberships, node,
                         [&](Index hyperedge, double value) { visit(node, hyperedge, value); });
    }
  };
  write_matrix_market({memberships.n_cols, memberships.n_rows, for_each},
                      [&](std::string_view text) { file.write(text); });
}

}  // namespace hgl
