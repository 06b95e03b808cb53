// Cells that hold several items: `a;b`, or a list as Python, JSON, R or SQL prints it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace hgl {

/// A cell's items, none of them empty; nothing if a quote or a bracket is left open. With no
/// separator, the cell's own usual one counts.
std::optional<std::vector<std::string>> split_list(std::string_view cell,
                                                   std::string_view separator);

bool is_bracketed_list(std::string_view cell);

/// The first of `;`, `|` and `,` that a cell without brackets holds; else empty.
std::string usual_separator(std::span<const std::string> cells);

/// Advice rests on the first so many distinct cells.
inline constexpr std::size_t cells_sampled = 2000;

/// Any mark that seems to part items in these distinct cells, for advice; else empty.
std::string likely_separator(std::span<const std::string> cells);

}  // namespace hgl
