// What the readers refuse, set well above real use. docs/formats.md states the same figures.
#pragma once

#include <cstddef>

namespace hgl::limits {

inline constexpr std::size_t file_bytes = 32'000'000'000;
inline constexpr std::size_t decompressed_bytes = 8'000'000'000;
inline constexpr std::size_t archive_files = 10'000;
inline constexpr std::size_t line_bytes = 256'000'000;
inline constexpr std::size_t columns = 20'000'000;

}  // namespace hgl::limits
