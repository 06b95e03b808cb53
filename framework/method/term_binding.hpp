// From descriptions of terms to their edge sources.
#pragma once

#include <hgl/assembly.hpp>

namespace hgl {

/// The instantiation's own terms, then those of the `terms` parameter.
std::vector<BoundTerm> bind_terms(const Instantiation& instantiation, const Settings& settings);

}  // namespace hgl
