// Any text, in a form that compiles in LaTeX with no package.
#pragma once

#include <string>

namespace hgl {

std::string latex_text(const std::string& text);

/// The definition that `latex` needs before it, or the empty text.
std::string latex_definitions(const std::string& latex);

/// Roughly how many digits would be as wide as the text.
double latex_width(const std::string& text);

}  // namespace hgl
