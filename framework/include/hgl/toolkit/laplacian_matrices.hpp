// A term's Laplacian, and a Laplacian as sparse matrices, for use outside hgl.
#pragma once

#include <armadillo>
#include <hgl/assembly.hpp>

namespace hgl {

/// weight × the Laplacian of some edges, in the term's form.
HGL_API Laplacian laplacian_of(const BoundTerm& term, std::size_t nodes,
                               const std::vector<WeightedEdges>& parts, double weight,
                               const Context& context);

/// L = S − B Bᵀ.
struct LaplacianMatrices {
  /// S, nodes × nodes and symmetric: the diagonal and the simple edges.
  arma::sp_mat sparse;
  /// B, nodes × hyperedges.
  arma::sp_mat factor;
};

HGL_API LaplacianMatrices matrices_of(const Laplacian& laplacian);
/// The whole matrix, in which a hyperedge becomes all its pairs.
HGL_API arma::sp_mat entries_of(const Laplacian& laplacian);

}  // namespace hgl
