// What a data set may not pass, beyond the limits on any file. docs/formats.md states them too.
#pragma once

#include "support/system/limits.hpp"

namespace hgl::limits {

inline constexpr std::size_t rows = 200'000'000;
inline constexpr std::size_t hyperedges = 200'000'000;
inline constexpr std::size_t hierarchy_labels = 100'000;
inline constexpr std::size_t sheets = 1000;
inline constexpr std::size_t sheet_rows = 1 << 20;
inline constexpr std::size_t nesting = 100;

}  // namespace hgl::limits
