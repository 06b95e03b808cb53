// Negative edges, which say that their ends have opposite scores.
#pragma once

#include <hgl/laplacian.hpp>
#include <vector>

namespace hgl {

HGL_API bool has_negative_edges(const std::vector<WeightedEdges>& parts);
HGL_API bool has_negative_edges(const Laplacian& laplacian);

/// The same with every edge positive. A mass of labels must travel by this one, or it would cancel.
HGL_API Laplacian without_signs(const Laplacian& laplacian);

/// Throws an InputError if some of a mass is clearly negative, as under the signless Laplacian.
HGL_API void check_mass(const arma::mat& mass);

}  // namespace hgl
