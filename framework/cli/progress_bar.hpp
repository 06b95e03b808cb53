// One line of progress on a terminal.
#pragma once

#include <string_view>

namespace hgl::cli {

/// Draws on standard error, a few times a second at most. A total of 0 means not known.
void draw_progress(std::string_view stage, std::size_t done, std::size_t total);
void clear_progress();

}  // namespace hgl::cli
