#include <hgl/toolkit/laplacian_matrices.hpp>

#include "graph/laplacian/csr_builder.hpp"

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

LaplacianMatrices matrices_of(const Laplacian& laplacian) {
  const Laplacian::Parts& parts = laplacian.parts();
  const std::size_t nodes = laplacian.nodes();
  arma::sp_mat diagonal(nodes, nodes);
  diagonal.diag() = parts.diagonal;
  return {diagonal - as_columns(parts.adjacency, nodes, nodes),
          as_columns(parts.members, nodes, parts.hyperedges)};
}

}  // namespace hgl
