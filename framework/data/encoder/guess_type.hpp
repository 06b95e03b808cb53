// The type of a column for which none is declared.
#pragma once

#include "data/cells/column_type.hpp"
#include "data/table/table.hpp"

namespace hgl {

struct GuessedType {
  ColumnType type;
  /// What it holds, if that makes no features unless a type is declared: "dates", "ids".
  std::string_view left_out = {};
  /// The numbers in it that stand for a missing value.
  std::vector<double> missing = {};
};

/// What one pass over a table tells of a column's cells.
struct CellRange {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  Index non_zeros = 0;
  Index gaps = 0;
  bool is_whole = true;

  void add(double cell);
};

/// Most columns of numbers are settled by their range, so a wide table is guessed in one pass.
class TypeGuesser {
 public:
  explicit TypeGuesser(const Table& table);

  GuessedType guess(Index column) const;
  /// Whether the column holds whole numbers from 0 up, of which most are not 0.
  bool holds_counting_numbers(Index column) const;

 private:
  GuessedType guess_numbers(Index column) const;

  const Table& table_;
  /// Empty for a sparse matrix, whose columns are all amounts.
  std::vector<CellRange> ranges_;
  Index first_ = 0;
};

/// The type of a column that is not all numbers, from its words.
GuessedType guess_words(const Table& table, Index column);

/// The note on a guess that is not plain, naming the setting that overrides it; else empty.
std::string explain_guess(const Column& column, const GuessedType& guess);

/// The type under which these distinct cells are lists of short items, if they look so.
std::optional<ColumnType> as_list(const std::vector<std::string>& cells);

/// Whether the texts are sentences more than names.
bool looks_like_prose(const std::vector<std::string>& texts);

}  // namespace hgl
