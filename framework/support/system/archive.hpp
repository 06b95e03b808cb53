// Packed files, through libarchive and zlib.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "support/system/limits.hpp"

namespace hgl {

/// What gzip, bzip2 or xz data holds, refused past `max_bytes`. Other bytes come back as they are.
std::string unpack(std::string bytes, const std::string& source,
                   std::size_t max_bytes = limits::decompressed_bytes);

/// The files of a zip archive by name. Those that are not `wanted` are left empty.
std::map<std::string, std::string> unzip(std::string_view bytes, const std::string& source,
                                         const std::function<bool(const std::string&)>& wanted,
                                         std::size_t max_bytes = limits::decompressed_bytes);

}  // namespace hgl
