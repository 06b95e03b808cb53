// The marks for a missing value that only a whole column, or the data set file, shows to be such.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "data/table/columns.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// What becomes of the cells of one column.
struct GapChange {
  /// For a column of words, the new cell for each level.
  std::vector<double> of_level = {};
  /// For a column of numbers, those that are gaps.
  std::vector<double> codes = {};

  double operator()(double cell) const {
    if (std::isnan(cell) || of_level.empty()) {
      return std::ranges::count(codes, cell) > 0 ? unknown_cell : cell;
    }
    return of_level[static_cast<Index>(cell)];
  }
};

/// `missing` is a list of marks, or has one for each pattern of columns.
std::set<std::string> marks_for(const std::string& column, const Value& missing) {
  std::set<std::string> marks;
  const auto add = [&](const Value& list) {
    for (const Value& mark : one_or_many(list)) {
      marks.insert(mark.is_null() ? "" : value_key(mark.text()));
    }
  };
  if (missing.is_map()) {
    for (const auto& [pattern, list] : missing.entries()) {
      if (fits_pattern(loose_name(pattern), loose_name(column))) {
        add(list);
      }
    }
  } else if (!missing.is_null()) {
    add(missing);
  }
  return marks;
}

bool are_amounts(const std::vector<std::string>& texts) {
  const auto is_amount = [](const std::string& text) { return spells_number(without_bound(text)); };
  // Beside a 1 alone, a dash says no.
  return texts != std::vector<std::string>{"1"} &&
         (std::ranges::all_of(texts, is_amount) || !shared_unit(texts).empty());
}

/// Takes the gaps out of a column's levels, and makes it numbers if only those are left.
GapChange drop_levels(Column& column, const std::vector<bool>& is_gap, bool may_be_numbers,
                      DecimalMark mark) {
  std::vector<std::string> levels;
  std::vector<double> places;
  std::vector<double> numbers;
  for (std::size_t at = 0; at < is_gap.size(); ++at) {
    const std::optional<SpelledNumber> number = read_spelled_number(column.levels[at]);
    may_be_numbers = may_be_numbers && (is_gap[at] || (number && !number->is_unclear_under(mark)));
    numbers.push_back(is_gap[at] || !number ? unknown_cell : number->value_under(mark));
    places.push_back(is_gap[at] ? unknown_cell : levels.size());
    if (!is_gap[at]) {
      levels.push_back(column.levels[at]);
    }
  }
  column.type = may_be_numbers ? Column::Type::number : column.type;
  column.levels = may_be_numbers ? std::vector<std::string>() : levels;
  return {may_be_numbers ? numbers : places};
}

Features changed_cells(const Table& table, const std::map<Index, GapChange>& changes) {
  std::vector<const GapChange*> change_of(table.columns.size());
  std::vector<Index> changing_zeros;
  for (const auto& [column, change] : changes) {
    change_of[column] = &change;
    if (change(0) != 0) {
      changing_zeros.push_back(column);
    }
  }
  CellRows rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    table.cells.for_each(row, [&](Index column, double cell) {
      rows.add(column, change_of[column] != nullptr ? (*change_of[column])(cell) : cell);
    });
    for (const Index column : changing_zeros) {
      rows.add(column, table.cell(row, column) == 0 ? (*change_of[column])(0) : 0);
    }
    rows.end_row();
  }
  return rows.finish(table.columns.size(), table.source);
}

}  // namespace

std::optional<Table> with_gaps(const Table& table, const Value& missing,
                               const std::function<bool(Index)>& kept, const Context& context) {
  std::optional<Table> result;
  std::map<Index, GapChange> changes;
  Dictionary words;
  std::vector<std::string> holders;
  for (Index at = 0; at < table.columns.size(); ++at) {
    const Column& column = table.columns[at];
    const std::set<std::string> marks = marks_for(column.name, missing);
    for (const std::string& mark : marks) {
      if (const auto code = parse_number(mark); code && column.type == Column::Type::number) {
        changes[at].codes.push_back(*code);
      }
    }
    std::vector<bool> is_gap;
    std::vector<Index> doubtful;
    std::vector<std::string> others;
    for (const std::string& level : column.levels) {
      is_gap.push_back(!marks.empty() && marks.contains(value_key(level)));
      if (!is_gap.back() && unknown_in(level) != Unknown::no) {
        doubtful.push_back(is_gap.size() - 1);
      } else if (!is_gap.back()) {
        others.push_back(level);
      }
    }
    const bool is_open = column.type == Column::Type::words && !kept(at);
    if (is_open && !doubtful.empty() && are_amounts(others)) {
      holders.push_back(column.name);
      for (const Index level : doubtful) {
        is_gap[level] = true;
        words.add(in_quotes(column.levels[level]));
      }
    }
    if (std::ranges::count(is_gap, true) > 0) {
      changes[at] = drop_levels((result ? *result : result.emplace(table)).columns[at], is_gap,
                                is_open, table.mark);
    }
  }
  if (!holders.empty()) {
    context.note(fmt::format(
        "{} among numbers is read as missing, in {}; to keep it, give the column the type category",
        list_names(words.words(), 5), list_names(holders, 5)));
  }
  if (!changes.empty()) {
    (result ? *result : result.emplace(table)).cells = changed_cells(table, changes);
  }
  return result;
}

}  // namespace hgl
