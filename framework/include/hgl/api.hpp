// Definitions that every public header needs.
#pragma once

#include <cstdint>

/// Marks what crosses a library boundary; plugins hide everything else.
#define HGL_API __attribute__((visibility("default")))

namespace hgl {

/// The number of a row, label or view, counted from 0.
using Index = std::uint32_t;

/// The release, as "major.minor.patch".
HGL_API const char* version();

}  // namespace hgl
