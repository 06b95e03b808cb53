// What every reader of rows and columns produces, before any column has a role.
#pragma once

#include <cmath>
#include <deque>
#include <functional>
#include <hgl/features.hpp>
#include <hgl/value.hpp>
#include <limits>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "data/cells/spelling.hpp"

namespace hgl {

/// A cell without a value is a NaN, whose sign tells `?` from a cell with nothing in it.
inline constexpr double unknown_cell = std::numeric_limits<double>::quiet_NaN();
inline constexpr double blank_cell = -unknown_cell;
inline bool is_blank(double cell) { return std::isnan(cell) && std::signbit(cell); }

inline constexpr Index no_index = std::numeric_limits<Index>::max();

/// colptr(), which is undefined for a matrix with no rows: data may have no labels or no features.
template <class Cells>
auto* column_start(Cells& cells, std::size_t column) {
  return cells.memptr() + column * cells.n_rows;
}

struct Column {
  enum class Type : std::uint8_t {
    number,
    nominal,  ///< its values were declared, in this order
    words,    ///< undeclared, and some cell is no number
    text,     ///< declared as free text or dates
  };

  std::string name;
  Type type = Type::number;
  /// Unless the type is `number`, a cell holds the place of its text in this list.
  std::vector<std::string> levels = {};
  /// No part of the user's data, such as an unnamed index: patterns and counts pass it by.
  bool hidden = false;
  /// For one label of a hierarchy, the attribute that declares them all, and chooses them all.
  std::string hierarchy = {};
};

struct Table {
  std::string source;
  std::vector<Column> columns;
  /// columns × rows.
  Features cells;
  /// Where a cell was typed.
  std::function<Location(std::size_t row, std::size_t column)> locate;
  /// A column's cells as they were typed (`007`, `NA`), if the format can tell.
  std::function<std::vector<std::string>(std::size_t column)> as_typed = {};
  /// For each empty line that was skipped, the number of rows above it.
  std::vector<Index> empty_lines = {};
  /// Whether the columns go by their numbers, for want of a header.
  bool unnamed = false;
  /// MEKA's -C: the labels are the first so many columns or, if it is negative, the last.
  std::int64_t meka_labels = 0;
  /// For LIBSVM, whose column 0 is the label field: the number of labels, or 0 if not stated.
  std::optional<std::size_t> libsvm_labels = {};
  /// For numbers in columns of words.
  DecimalMark mark = DecimalMark::unknown;
  /// The column that names the rows, if the format says so.
  Index id_column = no_index;
  /// Whether the columns go by their index, and one that the table lacks is all zeros.
  bool omits_zero_columns = false;
  /// Whether its columns are measurements of one kind, as genes are, so that none is an id or a
  /// date.
  bool is_matrix = false;

  std::size_t rows() const { return cells.instances(); }
  double cell(std::size_t row, std::size_t column) const;
  /// A column as text, with "" for a cell that has no value.
  std::vector<std::string> texts(std::size_t column) const;
};

/// For each row of the data set, its row in some table, or no_index.
using RowMap = std::vector<Index>;

/// Numbers distinct texts in order of first sight.
class Dictionary {
 public:
  Index add(std::string_view word);
  /// no_index if absent.
  Index find(std::string_view word) const;
  const std::vector<std::string>& words() const { return words_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_map<std::string, Index, Hash, std::equal_to<>> places_;
  std::vector<std::string> words_;
};

/// Storage follows the share of zeros and not the file's format, so all formats give the same bits.
bool suits_sparse(std::size_t non_zeros, std::size_t dimensions, std::size_t instances);

/// Whether so many places are declared for so few entries that the unused ones are not worth
/// keeping.
inline bool is_mostly_unused(std::size_t places, std::size_t entries) {
  return places > 100'000 && places > 2 * entries;
}

/// Collects cells row by row when their number is not known beforehand.
class CellRows {
 public:
  void add(Index column, double value) {
    if (value != 0) {
      entries_.push_back({column, value});
    }
  }
  /// Puts the row's cells in order. Returns a column that was given twice, or no_index.
  Index end_row();
  std::size_t rows() const { return starts_.size() - 1; }
  /// Dense or sparse, as suits the cells.
  Features finish(std::size_t columns, const std::string& source) const;
  arma::sp_mat finish_sparse(std::size_t columns, const std::string& source) const;

 private:
  struct Entry {
    Index column;
    double value;
  };
  std::deque<Entry> entries_;
  std::vector<std::size_t> starts_{0};
};

/// Refuses a shape that is past the limits, or whose bookkeeping alone would not fit in memory.
void check_shape(std::size_t rows, std::size_t columns, const Location& where);

/// Locates cells by each row's line, and the column's number.
std::function<Location(std::size_t, std::size_t)> locate_by_lines(std::string source,
                                                                  std::vector<Index> lines);

/// Names the dimensions that have no column yet 0, 1, 2 and so on, from `first`. If `may_omit` and
/// nearly all of them hold only zeros, those are dropped, so that memory follows the non-zeros.
void number_columns(Table& table, bool may_omit, std::size_t first = 0);
/// A table of numbers with such columns.
Table numbered_table(Features cells, const std::string& source, bool may_omit = false);

/// The rows of `train`, then those of `test`, with columns matched by name. `test` may lack the
/// columns of `train` that are `optional`, whose cells are then unknown.
Table stack_tables(const std::shared_ptr<const Table>& train,
                   const std::shared_ptr<const Table>& test, const std::vector<Index>& optional);

/// A row for each column, but for those that describe the features. `is_id` may be empty.
Table turned_table(const Table& table, const std::function<bool(const std::string&)>& is_id,
                   const Context& context);

/// The table with gaps for the marks of `missing`, and for words such as `unknown` among numbers
/// in the columns that are not `kept`. Nothing if it has neither.
std::optional<Table> with_gaps(const Table& table, const Value& missing,
                               const std::function<bool(Index)>& kept, const Context& context);

struct MemoryColumn {
  std::string name;
  /// NaN and "" are empty cells. Text is read as a cell of a CSV file is.
  std::variant<std::vector<double>, std::vector<std::string>> cells;
  /// Values that the column declares, which are kept as they are. Its cells are places among them.
  std::optional<std::vector<std::string>> categories = {};
};

/// For LoadOptions::tables. Messages name it as `source`, and count its rows from 1.
Table memory_table(const std::string& source, std::vector<MemoryColumn> columns);

}  // namespace hgl
