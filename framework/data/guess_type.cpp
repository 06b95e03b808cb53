#include "data/guess_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "data/cells/lists.hpp"
#include "data/columns.hpp"
#include "data/spelling.hpp"

namespace hgl {
namespace {

/// The different spellings of false and of true; nothing if some level is neither.
std::optional<std::array<std::set<std::string>, 2>> truth_spellings(const Column& column) {
  std::array<std::set<std::string>, 2> spellings;
  for (const std::string& level : column.levels) {
    const std::optional<bool> truth = truth_of(level);
    if (!truth) {
      return std::nullopt;
    }
    spellings.at(*truth ? 1 : 0).insert(value_key(level));
  }
  return spellings;
}

bool is_spelled_number(std::string_view text) { return read_spelled_number(text).has_value(); }

/// Half of its cells are numbers, or all but for one word, for bounds or for a unit.
bool is_meant_as_numbers(const Table& table, Index column) {
  const std::vector<std::string>& levels = table.columns[column].levels;
  std::vector<bool> is_number(levels.size());
  std::transform(levels.begin(), levels.end(), is_number.begin(), is_spelled_number);
  std::ptrdiff_t lead = 0;
  for (Index row = 0; row < table.rows(); ++row) {
    if (const double cell = table.cell(row, column); !std::isnan(cell)) {
      lead += is_number[static_cast<Index>(cell)] ? 1 : -1;
    }
  }
  const std::size_t numbers = std::count(is_number.begin(), is_number.end(), true);
  const auto is_bound = [](const std::string& text) {
    return is_spelled_number(without_bound(text));
  };
  return lead >= 0 || !shared_unit(levels).empty() ||
         (numbers > 2 && (numbers + 1 == levels.size() || std::ranges::all_of(levels, is_bound)));
}

bool spells_truth(const Column& column) {
  return truth_spellings(column) && !std::ranges::all_of(column.levels, is_spelled_number);
}

}  // namespace

std::optional<ColumnType> as_list(const std::vector<std::string>& cells) {
  if (!cells.empty() && std::ranges::all_of(cells, is_bracketed_list)) {
    return ColumnType{ColumnType::Kind::list};
  }
  const std::string mark = likely_separator(cells);
  if (mark.empty()) {
    return std::nullopt;
  }
  std::vector<std::string> items;
  for (const std::string& cell : std::span(cells).first(std::min(cells.size(), cells_sampled))) {
    std::ranges::move(split_list(cell, mark).value_or(std::vector<std::string>()),
                      std::back_inserter(items));
  }
  if (looks_like_prose(mark == " " ? cells : items)) {
    return std::nullopt;
  }
  return ColumnType{ColumnType::Kind::list, mark == usual_separator(cells) ? "" : mark};
}

bool looks_like_prose(const std::vector<std::string>& texts) {
  std::size_t spaces = 0;
  for (const std::string& text : texts) {
    spaces += std::ranges::count(text, ' ');
  }
  return spaces > 3 * texts.size();
}

GuessedType guess_type(const Table& table, Index column) {
  using Guess = ColumnType::Kind;
  const Column& about = table.columns[column];
  const bool undeclared = about.type == Column::Type::words;
  if (about.type == Column::Type::number ||
      (undeclared && std::ranges::all_of(about.levels, is_spelled_number))) {
    return {Guess::number};
  }
  if (about.type == Column::Type::text) {
    return {Guess::text, "text"};
  }
  if (const auto spellings = truth_spellings(about)) {
    const auto& [untrue, truths] = *spellings;
    // F alone is more likely a sex than a falsehood.
    const bool is_flag =
        untrue.size() <= 1 && truths.size() <= 1 && !(untrue.contains("f") && truths.empty());
    return {is_flag ? Guess::flag : Guess::category};
  }
  if (undeclared && is_meant_as_numbers(table, column)) {
    return {Guess::number};
  }
  if (undeclared && std::ranges::all_of(about.levels, looks_like_date)) {
    return {Guess::date, "dates"};
  }
  const std::size_t rows = table.rows();
  if (rows <= 2 || 2 * about.levels.size() <= rows) {
    return {Guess::category};
  }
  // A few repeats do not make a column of ids a feature.
  const std::size_t distinct = distinct_values(table, column);
  if (distinct == rows || (rows >= 20 && 10 * distinct > 9 * rows)) {
    return {Guess::text, "a different value in all or nearly all rows"};
  }
  return undeclared && distinct > 100 ? GuessedType{Guess::text, "text"}
                                      : GuessedType{Guess::category};
}

void explain_guess(const Column& column, const GuessedType& guess, const Context& context) {
  using Guess = ColumnType::Kind;
  if (guess.kind == Guess::number || guess.kind == Guess::flag) {
    return;
  }
  const std::string name = in_quotes(column.name);
  const auto setting = [&](const ColumnType& type) { return type_setting(column.name, type); };
  const std::optional<ColumnType> list =
      guess.kind == Guess::date ? std::nullopt : as_list(column.levels);
  if (!guess.left_out.empty()) {
    context.note(
        fmt::format("column {} holds {}, so it is left out of the features; to use it, set "
                    "'{}'",
                    name, guess.left_out, setting(list.value_or(ColumnType{guess.kind}))));
  } else if (spells_truth(column)) {
    if (column.levels.size() > 1) {
      context.warn(
          fmt::format("column {} is read as categories ({}); if they only spell true and "
                      "false in several ways, set '{}'",
                      name, list_names(column.levels, 6), setting({Guess::flag})));
    }
  } else if (list) {
    context.warn(
        fmt::format("each cell of column {} is read as one category, but they look like "
                    "lists; for a feature an item, set '{}'",
                    name, setting(*list)));
  } else if (looks_like_prose(column.levels)) {
    context.note(
        fmt::format("each cell of column {} is read as one category; to count its words, "
                    "set '{}'",
                    name, setting({Guess::text})));
  }
}

}  // namespace hgl
