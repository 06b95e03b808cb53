// Cells that hold several items: `a;b`, or a list as Python, JSON, R or SQL prints it.
#include <unicode/unistr.h>

#include <algorithm>
#include <map>

#include "data/cells/cells.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using ListItems = std::vector<std::string>;

constexpr std::size_t nowhere = std::string_view::npos;

bool holds_mark(std::string_view text, std::string_view mark) {
  return !mark.empty() && text.find(mark) != nowhere;
}

std::string_view first_held(std::string_view text, std::initializer_list<std::string_view> marks) {
  const auto* found =
      std::ranges::find_if(marks, [&](auto mark) { return holds_mark(text, mark); });
  return found == marks.end() ? std::string_view() : *found;
}

bool starts_with_quote(std::string_view text) {
  return text.starts_with('\'') || text.starts_with('"');
}

/// All up to the separator, which is dropped. A space stands for any white space.
std::string_view take_item(std::string_view& rest, std::string_view separator) {
  std::size_t end = separator == " " ? rest.find_first_of(" \t\n") : rest.find(separator);
  end = separator.empty() ? rest.size() : std::min(end, rest.size());
  std::string_view item = trim(rest.substr(0, end));
  // Text from a web page has no-break spaces around its separators.
  constexpr std::string_view no_break = "\u00A0";
  item.remove_prefix(item.starts_with(no_break) ? no_break.size() : 0);
  item.remove_suffix(item.ends_with(no_break) ? no_break.size() : 0);
  rest.remove_prefix(std::min(end + separator.size(), rest.size()));
  return item;
}

std::optional<std::string> take_quoted_item(std::string_view& rest) {
  std::size_t close = 1;
  while (close < rest.size() && rest[close] != rest.front()) {
    close += rest[close] == '\\' ? 2 : 1;
  }
  if (close >= rest.size()) {
    return std::nullopt;
  }
  std::string item(rest.substr(1, close - 1));
  rest.remove_prefix(close + 1);
  if (holds_mark(item, "\\")) {
    // JSON writes ö as \u00f6. ICU gives nothing for an escape that it does not know.
    std::string plain;
    icu::UnicodeString::fromUTF8(item).unescape().toUTF8String(plain);
    item = plain.empty() ? item : plain;
  }
  return item;
}

/// np.str_('a') and np.int64(3), as NumPy prints them in a list.
std::string_view without_numpy_type(std::string_view item) {
  const std::size_t open = item.find('(');
  if (!item.starts_with("np.") || open == nowhere || !item.ends_with(')')) {
    return item;
  }
  item = item.substr(open + 1, item.size() - open - 2);
  return item.size() > 1 && starts_with_quote(item) ? item.substr(1, item.size() - 2) : item;
}

/// What is between the brackets, if the cell is such a list. `(none)` and `[a];[b]` are not.
std::optional<std::string_view> inside_brackets(std::string_view cell) {
  if (cell == "set()" || cell == "character(0)") {
    return "";
  }
  cell.remove_prefix(cell.starts_with("c(") ? 1 : 0);
  const std::size_t kind = cell.size() < 2 ? nowhere : std::string_view("[{(").find(cell.front());
  if (kind == nowhere || cell.back() != "]})"[kind]) {
    return std::nullopt;
  }
  const std::string_view inside = trim(cell.substr(1, cell.size() - 2));
  if (inside.empty() || starts_with_quote(inside)) {
    return inside;
  }
  const bool closes_early = inside.find(cell.back()) < inside.find(cell.front());
  if (closes_early || (cell.front() == '(' && !holds_mark(inside, ","))) {
    return std::nullopt;
  }
  return inside;
}

/// As NumPy prints them, with spaces between.
bool holds_only_numbers(std::string_view rest) {
  while (!(rest = trim(rest)).empty()) {
    const std::string_view word = take_item(rest, " ");
    if (!parse_number(word) && word != "nan" && word != "True" && word != "False") {
      return false;
    }
  }
  return true;
}

std::optional<ListItems> split_in_brackets(std::string_view rest, std::string_view separator) {
  separator = first_held(rest, {separator, ",", ";", "|"});
  if (separator.empty() && holds_only_numbers(rest)) {
    separator = " ";
  }
  ListItems items;
  while (!(rest = trim(rest)).empty()) {
    const std::optional<std::string> item =
        starts_with_quote(rest) ? take_quoted_item(rest)
                                : std::string(without_numpy_type(take_item(rest, separator)));
    if (!item) {
      return std::nullopt;
    }
    if (!trim(*item).empty()) {
      items.emplace_back(trim(*item));
    }
    rest.remove_prefix(rest.starts_with(',') ? 1 : 0);
  }
  return items;
}

/// Whether parts come and go as items do: some stand now first or alone, and now further on.
bool parts_behave_as_items(std::span<const std::string> cells, std::string_view mark) {
  enum Place : std::uint8_t { alone = 1, leading = 2, further = 4 };
  std::map<std::string_view, unsigned> places;
  for (std::string_view rest : cells) {
    for (bool first = true; !rest.empty(); first = false) {
      const std::string_view part = take_item(rest, mark);
      places[part] |= first ? (rest.empty() ? alone : leading) : further;
    }
  }
  const std::size_t moving = std::ranges::count_if(
      places, [](const auto& part) { return (part.second & (part.second - 1)) != 0; });
  return moving >= 2 && 4 * moving > places.size();
}

}  // namespace

std::optional<ListItems> split_list(std::string_view cell, std::string_view separator) {
  cell = trim(cell);
  if (const std::optional<std::string_view> inside = inside_brackets(cell)) {
    return split_in_brackets(*inside, separator);
  }
  if (cell.starts_with('[') && starts_with_quote(cell.substr(1))) {
    return std::nullopt;
  }
  separator = separator.empty() ? first_held(cell, {";", "|", ","}) : separator;
  ListItems items;
  while (!cell.empty()) {
    if (const std::string_view item = take_item(cell, separator); !item.empty()) {
      items.emplace_back(item);
    }
  }
  return items;
}

bool is_bracketed_list(std::string_view cell) { return inside_brackets(trim(cell)).has_value(); }

std::string usual_separator(std::span<const std::string> cells) {
  for (const char* mark : {";", "|", ","}) {
    if (std::ranges::any_of(cells, [&](const std::string& cell) {
          return holds_mark(cell, mark) && !is_bracketed_list(cell);
        })) {
      return mark;
    }
  }
  return {};
}

std::string likely_separator(std::span<const std::string> cells) {
  cells = cells.first(std::min(cells.size(), cells_sampled));
  for (const std::string_view mark :
       {";", "|", "#", ",",  "\n", "\t", "/",  "+",  "&",     "::", ":",
        "~", "^", "*", "\\", "@",  "、", "，", "；", " and ", " "}) {
    const bool parts_some = std::ranges::any_of(cells, [&](std::string_view cell) {
      return !take_item(cell, mark).empty() && !trim(cell).empty();
    });
    // These are seldom part of a name.
    const bool is_telling = mark == ";" || mark == "|" || mark == "#";
    if (parts_some && (is_telling || parts_behave_as_items(cells, mark))) {
      return std::string(mark);
    }
  }
  return {};
}

}  // namespace hgl
