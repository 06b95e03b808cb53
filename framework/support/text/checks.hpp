// Checks shared by every kind of YAML file.
#pragma once

#include <hgl/value.hpp>
#include <string>
#include <vector>

namespace hgl {

/// The `hgl:` version that this release writes, and the newest that it reads.
inline constexpr int format_version = 1;

/// Refuses a file that is no map, lacks `hgl:` or comes from a newer release.
void check_format_version(const Value& file);

/// Refuses anything but a map of allowed keys, and suggests the nearest. `what` is "a spec", say.
void check_keys(const Value& map, const std::vector<std::string>& allowed, const std::string& what);

/// The items of a list, or the value alone.
std::vector<Value> one_or_many(const Value& value);

/// The value as a whole number from `least` to `most`; the error names it.
std::size_t whole_number(const Value& value, const std::string& name, std::size_t least,
                         std::size_t most);

}  // namespace hgl
