// A column's cells read as its type, the same way for fitting and for new rows.
#pragma once

#include "data/cells/column_type.hpp"
#include "data/table/table.hpp"

namespace hgl {

/// A column's distinct texts.
struct Levels {
  const Table& table;
  Index column;
  std::vector<std::string> texts = {};
  /// If not empty, it stands in for the table's cells.
  std::vector<double> recoded = {};

  const std::string& name() const { return table.columns[column].name; }
  /// The place of a row's text or, with no texts, its number. NaN for a gap, and for no_index.
  double cell(Index row) const {
    return row == no_index ? unknown_cell
                           : (recoded.empty() ? table.cell(row, column) : recoded[row]);
  }
  /// Throws at the first cell that holds this level. One that is only declared is no fault.
  void refuse(Index level, const std::string& cause) const;
};

/// Any column as text, numbers too.
Levels levels_of(const Table& table, Index column);
/// The same, but numbers stay as they are if that is how the type reads them.
Levels levels_for(const Table& table, Index column, const ColumnType& type);

/// Settles what the type leaves open: the column's values, separator, unit or order of dates.
void learn_column(const Levels& levels, TypedColumn& column, const Context& context);

/// For a number, flag or date.
std::vector<double> numbers_of(const Levels& levels, const TypedColumn& column,
                               const Context& context);

/// The categories, items or words in each level, as places in `names`. Words may repeat.
struct LevelValues {
  std::vector<std::string> names;
  std::vector<std::vector<Index>> of_level;
};

/// The names are as typed. A list with no separator takes each cell's own usual one.
LevelValues values_in(const Levels& levels, const ColumnType& type, const Context& context);

/// Gives each level its places among the column's values, and passes over other values.
std::vector<std::vector<Index>> match_values(const Levels& levels, const TypedColumn& column,
                                             const Context& context);

/// Why a cell of a flag column is refused.
std::string not_a_flag(const std::string& column, const std::string& cell);

/// Where one column's cells go in a view. It is made the same way for fitted rows and new ones.
struct Encoding {
  using Entry = std::pair<Index, double>;

  Encoding(Levels given, const TypedColumn& typed, const Context& context);

  /// The first value that a cell sets, or 0.
  double number(double cell) const;

  Levels levels;
  ColumnType::Kind kind;
  Index first;
  Index width;
  /// For each level, the dimensions that it sets and their values. Empty if the cells are numbers.
  std::vector<std::vector<Entry>> of_level;
};

}  // namespace hgl
