// A column's cells read as its type, the same way for fitting and for new rows.
#pragma once

#include "data/column_type.hpp"
#include "data/table.hpp"

namespace hgl {

/// Any column as text. A cell is the place of its text among the levels, or NaN as in a Table.
struct TextColumn {
  TextColumn(const Table& table, Index column);

  std::vector<std::string> levels;
  std::vector<double> cells;
};

/// A column's distinct texts, and where to point if one is wrong.
struct Levels {
  const Table& table;
  Index column;
  const std::vector<std::string>& texts;

  const std::string& name() const { return table.columns[column].name; }
  /// Throws at the first cell that holds this level. One that is only declared is no fault.
  void refuse(Index level, const std::string& cause) const;
};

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

/// For a list in which no separator was found, warns of a mark that seems to be one.
void warn_of_other_separator(const std::string& column, const std::vector<std::string>& cells,
                             const Context& context);

/// Why a cell of a flag column is refused.
std::string not_a_flag(const std::string& column, const std::string& cell);

}  // namespace hgl
