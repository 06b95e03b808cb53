// YAML text to a Value and back.
#pragma once

#include <hgl/value.hpp>
#include <string>

#include "support/system/files.hpp"

namespace hgl {

/// One document. Refuses repeated keys, and nesting, aliases or size past the limits. `source`
/// names the text in errors, and relative paths in it are looked for beside that name.
Value parse_yaml(const std::string& text, const std::string& source);
Value read_yaml(const Path& file);

/// Block-style YAML that reads back the same.
std::string to_yaml(const Value& value);

}  // namespace hgl
