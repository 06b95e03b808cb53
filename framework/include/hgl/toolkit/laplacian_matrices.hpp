// A Laplacian as sparse matrices, for use outside hgl.
#pragma once

#include <armadillo>
#include <hgl/laplacian.hpp>

namespace hgl {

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
