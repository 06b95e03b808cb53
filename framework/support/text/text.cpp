#include "support/text/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace hgl {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  if (text.size() > 1 && text.front() == '+' && text[1] != '-') {
    text.remove_prefix(1);
  }
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return number;
}

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

std::size_t characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_whole_text<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole_text<std::int64_t>(text);
}

std::string format_number(double number) { return fmt::format("{}", number); }

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') {
      c = static_cast<char>(c - 'A' + 'a');
    }
  }
  return lower;
}

std::vector<std::string> split_text(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::optional<bool> truth_of(std::string_view text) {
  const std::string word = lowercase(text);
  const std::optional<double> number = parse_number(word);
  const auto is_among = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
  };
  if (number == 1.0 || is_among({"true", "t", "yes", "y", "pos", "positive", "present", "on",
                                 "wahr", "ja", "vrai", "oui", "✓", "✔", "checked"})) {
    return true;
  }
  if (number == 0.0 || number == -1.0 ||
      is_among({"false", "f", "no", "n", "neg", "negative", "absent", "off", "falsch", "nein",
                "faux", "non", "unchecked"})) {
    return false;
  }
  return std::nullopt;
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) {
    return fmt::format("1 {}", noun);
  }
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  while (bytes >= 1000 && unit + 1 < units.size()) {
    bytes /= 1000;
    ++unit;
  }
  return fmt::format("{:.{}f} {}", bytes, unit > 0 && bytes < 100 ? 1 : 0, units[unit]);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    if (is_control(c)) {
      shown += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      shown += c;
    }
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  std::size_t end = 100;
  if (text.size() <= end) {
    return "'" + printable(text) + "'";
  }
  while (end > 0 && continues_character(text[end])) {
    --end;
  }
  return "'" + printable(text.substr(0, end)) + "...'";
}

std::string list_names(const std::vector<std::string>& names, std::size_t most) {
  std::string list;
  for (std::size_t i = 0; i < std::min(most, names.size()); ++i) {
    list.append(i == 0 ? "" : ", ").append(printable(names[i]));
  }
  return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  if (known.empty()) {
    return "there are none";
  }
  constexpr std::size_t longest_compared = 100;
  const std::string typed = lowercase(name.substr(0, longest_compared));
  const std::string* nearest = nullptr;
  std::size_t least = typed.size() / 3 + 2;
  for (const std::string& candidate : known) {
    const std::size_t edits =
        edit_distance(typed, lowercase(candidate.substr(0, longest_compared)));
    if (edits < least && edits < typed.size()) {
      least = edits;
      nearest = &candidate;
    }
  }
  if (nearest == nullptr) {
    return "known: " + list_names(known);
  }
  return fmt::format("did you mean {}? Known: {}", in_quotes(*nearest), list_names(known));
}

std::string csv_cell(std::string_view text) {
  const bool starts_formula =
      std::string_view("=+-@\t\r").find(text.empty() ? ' ' : text.front()) != std::string::npos;
  std::string cell = starts_formula && !parse_number(text) ? "'" : "";
  cell += text;
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos && trim(cell).size() == cell.size()) {
    return cell;
  }
  std::string quoted = "\"";
  for (const char c : cell) {
    quoted.append(c == '"' ? 2 : 1, c);
  }
  return quoted + '"';
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\'':
        escaped += "&#39;";
        break;
      default:
        // XML has no way to write the other control characters.
        escaped += is_control(c) && c != '\n' && c != '\t' ? ' ' : c;
    }
  }
  return escaped;
}

std::string align_columns(const std::vector<std::vector<std::string>>& rows, std::size_t left) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], characters(printable(row[column])));
    }
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = printable(row[column]);
      const std::string padding(widths[column] - characters(cell), ' ');
      line.append(column < left ? cell + padding : padding + cell).append("  ");
    }
    table.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return table;
}

}  // namespace hgl
