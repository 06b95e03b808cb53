#include <hgl/toolkit/laplacian_matrices.hpp>

#include "graph/laplacian/csr_builder.hpp"
#include "support/system/memory.hpp"

namespace hgl {
namespace {

/// Each row of the graph becomes a column.
arma::sp_mat as_columns(const CsrGraph& graph, std::size_t rows, std::size_t columns) {
  arma::uvec starts(columns + 1, arma::fill::zeros);
  arma::uvec indices(boost::num_edges(graph));
  arma::vec values(indices.n_elem);
  std::size_t next = 0;
  for_each_entry(graph, [&](std::size_t column, std::size_t row, double value) {
    ++starts[column + 1];
    indices[next] = row;
    values[next++] = value;
  });
  return {indices, arma::uvec(arma::cumsum(starts)), values, rows, columns};
}

}  // namespace

arma::sp_mat entries_of(const Laplacian& laplacian) {
  const LaplacianMatrices matrices = matrices_of(laplacian);
  const arma::sp_mat& factor = matrices.factor;
  double pairs = 0;
  for (std::size_t edge = 0; edge < factor.n_cols; ++edge) {
    pairs += std::pow(static_cast<double>(factor.col_ptrs[edge + 1] - factor.col_ptrs[edge]), 2);
  }
  require_memory(64 * pairs, "listing the pairs in hyperedges");
  return matrices.sparse - factor * factor.t();
}

LaplacianMatrices matrices_of(const Laplacian& laplacian) {
  const Laplacian::Parts& parts = laplacian.parts();
  if (!parts.others.empty()) {
    const auto size = static_cast<double>(laplacian.nodes());
    require_memory(32 * size * size, "the matrix of a Laplacian that has no sparse form");
    return {arma::sp_mat(laplacian.to_dense()), arma::sp_mat(laplacian.nodes(), 0)};
  }
  const std::size_t nodes = laplacian.nodes();
  arma::sp_mat diagonal(nodes, nodes);
  diagonal.diag() = parts.diagonal;
  return {diagonal - as_columns(parts.adjacency, nodes, nodes),
          as_columns(parts.members, nodes, parts.hyperedges)};
}

}  // namespace hgl
