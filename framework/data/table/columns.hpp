// Choosing a table's columns, and reading one as categories.
#pragma once

#include <hgl/value.hpp>

#include "data/table/table.hpp"

namespace hgl {

/// The same whatever the letter case, and with `_` for a space.
std::string loose_name(std::string_view name);
bool is_pattern(std::string_view name);
/// `*` stands for any text and `?` for one character.
bool fits_pattern(std::string_view pattern, std::string_view name);
bool is_named_as_id(const std::string& name);

std::vector<Index> visible_columns(const Table& table);
std::vector<std::string> column_names(const Table& table, const std::vector<Index>& columns);

/// Finds columns by name: as typed, or else whatever the letter case and the spacing.
class ColumnFinder {
 public:
  explicit ColumnFinder(const Table& table);
  /// no_index if there is none; an InputError if there are several.
  Index find(const std::string& name) const;

 private:
  const Table& table_;
  std::unordered_multimap<std::string, Index> by_loose_name_;
};

/// Refuses anything but a name or pattern, a list of them, {first: N} or {last: N}.
void check_column_choice(const Value& choice);

/// The chosen columns in the table's order. A name or pattern that fits none is an error, unless
/// the choice is `optional`.
std::vector<Index> choose_columns(const Table& table, const Value& choice, bool optional = false);

/// The same for a choice of one column; no_index if it is optional and absent.
Index choose_column(const Table& table, const Value& choice, bool optional = false);

/// `1` for `+1`, `1.0` and `1.0e+00`. Other texts stay, as 486.1 and 486.10 may be different codes.
std::string as_whole_number(const std::string& text);

/// The same for values that differ only in letter case, or as 1 from 1.0.
std::string value_key(const std::string& text);

/// Each text's place among the known ones, as typed or else by its key; no_index if it has none.
std::vector<Index> places_among(const std::vector<std::string>& texts,
                                const std::vector<std::string>& known);

/// Distinct values in a fixed order, and the place among them of each text that was given.
struct Categories {
  std::vector<std::string> names;
  std::vector<Index> places;
};

/// Declared values stay as they are. Others are sorted, so that the order of rows does not matter,
/// and those that differ only in letter case or as 1 from 1.0 become one.
Categories categories_of(const std::vector<std::string>& texts, const Column& column,
                         const Context& context);

/// The number of different values in a column.
std::size_t distinct_values(const Table& table, std::size_t column);
/// Whether every row has a value of its own.
bool differs_in_every_row(const Table& table, std::size_t column);

/// The column that is plainly an id though nobody said so, or no_index. Unless `by_values`, only a
/// name such as `id` counts.
Index guess_id_column(const Table& table, const std::vector<bool>& taken, bool by_values);

}  // namespace hgl
