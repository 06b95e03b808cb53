// A Laplacian L = S − B Bᵀ as Matrix Market files. S holds its diagonal and simple edges, and B has
// a column for each hyperedge.
#pragma once

#include <hgl/toolkit/laplacian_matrices.hpp>

#include "support/system/files.hpp"

namespace hgl {

/// The most entries that B Bᵀ adds to the lower triangle.
double expanded_entries(const LaplacianMatrices& laplacian);

void write_laplacian(const LaplacianMatrices& laplacian, OutputFile& file);
void write_sparse_part(const LaplacianMatrices& laplacian, OutputFile& file);
void write_hyperedge_factor(const LaplacianMatrices& laplacian, OutputFile& file);

}  // namespace hgl
