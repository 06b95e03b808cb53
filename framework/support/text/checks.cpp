#include "support/text/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/text.hpp"

namespace hgl {

void check_format_version(const Value& file) {
  const Value* version = file.find("hgl");
  if (version == nullptr) {
    throw InputError(file.location(),
                     fmt::format("the format version is missing; start the file with `hgl: {}`",
                                 format_version));
  }
  if (version->integer() < 1 || version->integer() > format_version) {
    throw InputError(version->location(),
                     fmt::format("this release reads format version {}, not {}; a newer file "
                                 "needs a newer hgl",
                                 format_version, version->integer()));
  }
}

void check_keys(const Value& map, const std::vector<std::string>& allowed,
                const std::string& what) {
  for (const auto& [key, value] : map.entries()) {
    if (std::ranges::find(allowed, key) == allowed.end()) {
      throw InputError(value.location(), fmt::format("{} has no key {}; {}", what, in_quotes(key),
                                                     suggest(key, allowed)));
    }
  }
}

std::vector<Value> one_or_many(const Value& value) {
  return value.is_list() ? value.items() : std::vector{value};
}

std::size_t whole_number(const Value& value, const std::string& name, std::size_t least,
                         std::size_t most) {
  const std::int64_t number = value.integer();
  const auto size = static_cast<std::size_t>(number);
  if (number < 0 || size < least || size > most) {
    const std::string range = most == SIZE_MAX ? fmt::format("at least {}", least)
                                               : fmt::format("from {} to {}", least, most);
    throw InputError(value.location(), fmt::format("{} must be {}, not {}", name, range, number));
  }
  return size;
}

}  // namespace hgl
