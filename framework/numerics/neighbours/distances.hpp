// Checks shared by distances and searches.
#pragma once

#include <hgl/features.hpp>

namespace hgl::search {

/// Throws std::invalid_argument, naming the caller and both sizes.
void require_same_dimensions(const char* caller, const Features& a, const Features& b);

}  // namespace hgl::search
