// A Laplacian L = S − B Bᵀ as Matrix Market files. S holds its diagonal and simple edges, and B has
// a column for each hyperedge.
#pragma once

#include <hgl/laplacian.hpp>

#include "core/files.hpp"

namespace hgl {

/// The most entries that B Bᵀ adds to the lower triangle.
double expanded_entries(const Laplacian& laplacian);

void write_laplacian(const Laplacian& laplacian, OutputFile& file);
void write_sparse_part(const Laplacian& laplacian, OutputFile& file);
void write_hyperedge_factor(const Laplacian& laplacian, OutputFile& file);

}  // namespace hgl
