#include "data/encoder/guess_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "data/cells/cells.hpp"
#include "data/cells/spelling.hpp"
#include "data/table/columns.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using Guess = ColumnType::Kind;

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

/// The number in each cell that has one, in the order of the rows.
std::vector<double> numbers_in(const Table& table, Index column) {
  std::vector<double> of_level;
  for (const std::string& level : table.columns[column].levels) {
    const std::optional<SpelledNumber> number = read_spelled_number(without_bound(level));
    of_level.push_back(number ? number->value_under(table.mark) : unknown_cell);
  }
  std::vector<double> numbers;
  for (Index row = 0; row < table.rows(); ++row) {
    const double cell = table.cell(row, column);
    numbers.push_back(of_level.empty() || std::isnan(cell) ? cell
                                                           : of_level[static_cast<Index>(cell)]);
  }
  std::erase_if(numbers, [](double number) { return std::isnan(number); });
  return numbers;
}

bool counts_up(const CellRange& range, std::size_t rows) {
  return range.is_whole && range.lowest >= 0 && range.highest > 1 &&
         2 * range.non_zeros > rows - range.gaps;
}

}  // namespace

void CellRange::add(double cell) {
  if (std::isnan(cell)) {
    ++gaps;
    return;
  }
  lowest = std::min(lowest, cell);
  highest = std::max(highest, cell);
  non_zeros += cell != 0 ? 1 : 0;
  is_whole = is_whole && cell == std::floor(cell);
}

TypeGuesser::TypeGuesser(const Table& table) : table_(table) {
  if (table.libsvm_labels || (table.unnamed && table.cells.is_sparse())) {
    return;
  }
  ranges_.resize(table.columns.size());
  for (Index row = 0; row < table.rows(); ++row) {
    table.cells.for_each(row, [&](Index column, double cell) { ranges_[column].add(cell); });
  }
  for (CellRange& range : ranges_) {
    if (range.non_zeros + range.gaps < table.rows()) {
      range.add(0);
    }
  }
  while (first_ < table.columns.size() && table.columns[first_].hidden) {
    ++first_;
  }
}

bool TypeGuesser::holds_counting_numbers(Index column) const {
  return !ranges_.empty() && table_.columns[column].type == Column::Type::number &&
         counts_up(ranges_[column], table_.rows());
}

GuessedType TypeGuesser::guess(Index column) const {
  if (table_.columns[column].type != Column::Type::number) {
    if (GuessedType words = guess_words(table_, column); words.type.kind != Guess::number) {
      return words;
    }
  }
  return ranges_.empty() ? GuessedType() : guess_numbers(column);
}

GuessedType TypeGuesser::guess_numbers(Index column) const {
  const Column& about = table_.columns[column];
  const std::size_t rows = table_.rows();
  CellRange range = ranges_[column];
  if (about.type != Column::Type::number) {
    range = {};
    std::ranges::for_each(numbers_in(table_, column), [&](double cell) { range.add(cell); });
  }
  // A bare matrix holds what a program has prepared.
  const bool is_matrix = table_.is_matrix || (table_.unnamed && !table_.as_typed);
  const NameHint hint = table_.unnamed ? NameHint::none : hint_in_name(about.name);
  const auto is_code = [&](double end) {
    return is_usual_code(end) && (!table_.is_matrix || end <= -999) &&
           (!table_.unnamed || std::abs(end) >= 999);
  };
  GuessedType guess;
  if (is_code(range.lowest) || is_code(range.highest)) {
    guess.missing = missing_codes(numbers_in(table_, column));
  }
  const bool may_be_dates = range.highest > 3000 && (range.lowest > 100 || !guess.missing.empty());
  const bool may_name = counts_up(range, rows) &&
                        (hint != NameHint::none || 2 * (range.highest - range.lowest + 1) >= rows);
  if (is_matrix || !(may_be_dates || may_name)) {
    return guess;
  }
  std::vector<double> numbers = numbers_in(table_, column);
  std::erase_if(numbers, [&](double cell) { return std::ranges::count(guess.missing, cell) > 0; });
  const bool is_named_id = hint == NameHint::individual || hint == NameHint::id;
  if (may_be_dates && !is_named_id && hint != NameHint::code && are_dates(numbers, hint)) {
    return {{Guess::number}, "dates"};
  }
  // A table of ranks has the numbers from 1 to n in every column.
  const auto has_same_range = [&](Index other) {
    return other < ranges_.size() && holds_counting_numbers(other) &&
           ranges_[other].lowest == range.lowest && ranges_[other].highest == range.highest;
  };
  const bool is_rank = hint == NameHint::none && !std::ranges::is_sorted(numbers) &&
                       (has_same_range(column - 1) || has_same_range(column + 1));
  if (may_name && !is_rank && numbers_the_rows(numbers, hint, column == first_)) {
    return {{Guess::number}, "ids"};
  }
  return may_name && (hint == NameHint::id || hint == NameHint::code)
             ? GuessedType{{Guess::category}}
             : guess;
}

GuessedType guess_words(const Table& table, Index column) {
  const Column& about = table.columns[column];
  const std::vector<std::string>& levels = about.levels;
  const bool undeclared = about.type != Column::Type::nominal;
  if (undeclared && std::ranges::all_of(levels, is_spelled_number)) {
    return {};
  }
  if (const auto spellings = truth_spellings(about)) {
    const auto& [untrue, truths] = *spellings;
    // F alone is more likely a sex than a falsehood.
    const bool is_flag =
        untrue.size() <= 1 && truths.size() <= 1 && !(untrue.contains("f") && truths.empty());
    return {{is_flag ? Guess::flag : Guess::category}};
  }
  if (about.type == Column::Type::words && is_meant_as_numbers(table, column)) {
    return {};
  }
  // A few words such as "ongoing" leave them dates.
  if (undeclared && 5 * std::ranges::count_if(levels, spells_date) >=
                        4 * (std::ssize(levels) - std::ranges::count(levels, ""))) {
    return {{Guess::date}, "dates"};
  }
  if (const std::optional<ColumnType> list = undeclared ? as_list(levels) : std::nullopt) {
    return {*list};
  }
  const std::size_t rows = table.rows();
  const bool are_many = rows > 2 && 2 * levels.size() > rows;
  if (undeclared && (are_many || levels.size() > 100) && looks_like_prose(levels)) {
    return {{Guess::text}};
  }
  // A few repeats do not make a column of ids a feature.
  const std::size_t distinct = are_many ? distinct_values(table, column) : 0;
  return {{Guess::category},
          distinct == rows || (rows >= 20 && 10 * distinct > 9 * rows) ? "ids" : ""};
}

std::string explain_guess(const Column& column, const GuessedType& guess) {
  const auto say = [&](const std::string& finding, const char* other, const ColumnType& type) {
    return fmt::format("column {} {}; {}, set '{}'", in_quotes(column.name), finding, other,
                       type_setting(column.name, type));
  };
  if (!guess.left_out.empty()) {
    return say(fmt::format("holds {}, so it is left out of the features", guess.left_out),
               "to use it", guess.type);
  }
  if (!guess.missing.empty()) {
    return say(fmt::format("holds {}, far from its other numbers, which is read as missing",
                           fmt::join(guess.missing, " and ")),
               "to read it as an amount", {});
  }
  if (guess.type.kind == Guess::list || guess.type.kind == Guess::text) {
    return say(guess.type.kind == Guess::list ? "holds lists, so each item is a feature"
                                              : "holds text, so each word is a feature",
               "to keep each cell whole", {Guess::category});
  }
  if (guess.type.kind == Guess::category && column.type == Column::Type::number) {
    return say("is named as a code, so each number is a category", "to read amounts", {});
  }
  if (guess.type.kind == Guess::category && column.levels.size() > 2 && truth_spellings(column) &&
      !std::ranges::all_of(column.levels, is_spelled_number)) {
    return say(fmt::format("is read as categories ({})", list_names(column.levels, 6)),
               "if they only spell true and false", {Guess::flag});
  }
  return {};
}

std::optional<ColumnType> as_list(const std::vector<std::string>& cells) {
  if (!cells.empty() && std::ranges::all_of(cells, is_bracketed_list)) {
    return ColumnType{Guess::list};
  }
  const std::string mark = likely_separator(cells);
  if (mark.empty()) {
    return std::nullopt;
  }
  const std::span sample = std::span(cells).first(std::min(cells.size(), cells_sampled));
  std::vector<std::string> items;
  std::set<std::size_t> lengths;
  for (const std::string& cell : sample) {
    const std::vector<std::string> held = split_list(cell, mark).value_or(std::vector{cell});
    items.insert(items.end(), held.begin(), held.end());
    lengths.insert(held.size());
  }
  // Items make many cells between them; the parts of names such as `sp|P01308` do not.
  const bool combine = std::set(items.begin(), items.end()).size() < sample.size();
  const bool is_list = mark == ";" || mark == "|" ? combine || lengths.size() > 1
                                                  : combine && (mark == "," || sample.size() >= 12);
  // "120/80" is one reading.
  const bool are_ratios = mark == "/" && lengths.size() == 1;
  if (!is_list || are_ratios || looks_like_prose(mark == " " ? cells : items)) {
    return std::nullopt;
  }
  return ColumnType{Guess::list, mark == usual_separator(cells) ? "" : mark};
}

bool looks_like_prose(const std::vector<std::string>& texts) {
  std::size_t breaks = 0;
  for (const std::string& text : texts) {
    for (std::size_t at = 1; at < text.size(); ++at) {
      // The words of a name begin with capitals. Chinese, Japanese and Thai set no spaces, and
      // their letters take three bytes.
      const auto letter = static_cast<unsigned char>(text[at]);
      if (text[at - 1] == ' ') {
        breaks += letter >= 0x80 || std::islower(letter) != 0 ? 4 : 1;
      }
      breaks += letter >= 0xE0 ? 1 : 0;
    }
  }
  return breaks > 5 * texts.size();
}

}  // namespace hgl
