// A fit's named figures and tables, for a terminal.
#pragma once

#include <hgl/value.hpp>
#include <string>

namespace hgl {

/// Long tables are cut short, and a list is given by its count and range.
std::string results_text(const Value& results);

}  // namespace hgl
