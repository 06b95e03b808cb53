// Numbers and names as text, the same under every locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hgl {

/// The whole text as a finite decimal number; a leading + is allowed.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);
/// The shortest text that reads back as the same number.
std::string format_number(double number);

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
std::vector<std::string> split_text(std::string_view text, char separator);
/// Of 1, 0, -1, yes, no, true, false and the like.
std::optional<bool> truth_of(std::string_view text);

/// "1 row", "2 rows"; give `plural` where it is not the noun with an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});
/// "1.5 GB".
std::string format_bytes(double bytes);
/// A user's text for a terminal or a message, with control characters spelled out.
std::string printable(std::string_view text);
/// The same, cut if long and put in single quotes.
std::string in_quotes(std::string_view text);
/// "a, b, c", ending in "and 7 more" past `most`.
std::string list_names(const std::vector<std::string>& names, std::size_t most = 30);
/// "did you mean 'gamma'? Known: ..." for a name that is not among the known ones.
std::string suggest(std::string_view name, const std::vector<std::string>& known);

/// A user's text as one CSV cell: quoted if need be, and behind an apostrophe if a spreadsheet
/// would run it as a formula.
std::string csv_cell(std::string_view text);
/// A user's text for HTML, SVG or XML, as content or in a quoted attribute.
std::string escape_markup(std::string_view text);

/// Rows of cells as columns for a terminal; the first `left` columns are aligned left.
std::string align_columns(const std::vector<std::vector<std::string>>& rows, std::size_t left = 1);

}  // namespace hgl
