// What the cells of a column are.
#pragma once

#include <hgl/value.hpp>
#include <string>
#include <vector>

namespace hgl {

/// Which comes first in a date such as 01/02/2025.
enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

struct ColumnType {
  enum class Kind : std::uint8_t { number, flag, category, list, text, date, ignore };

  Kind kind = Kind::number;
  /// Of a list; empty for the usual ones.
  std::string separator = {};
  DateOrder order = DateOrder::unknown;

  /// From `list`, `{type: list, separator: ";"}` and the like.
  static ColumnType read(const Value& description);
  Value description() const;
  std::string_view name() const;
  /// Whether a column makes a feature for each of its values, items or words.
  bool has_values() const {
    return kind == Kind::category || kind == Kind::list || kind == Kind::text;
  }
};

/// All that it takes to read a column again in new data.
struct TypedColumn {
  std::string name;
  ColumnType type;
  /// Its categories, items or words, each of which is a feature or a hyperedge.
  std::vector<std::string> values = {};
  /// In a view, its first dimension.
  std::size_t first = 0;
  /// Of numbers: those that stand for a missing value, and the unit that may follow them.
  std::vector<double> missing = {};
  std::string unit = {};
  /// Of dates: the last year that two digits may stand for; 0 for the current one.
  int latest_year = 0;

  std::size_t width() const { return type.has_values() ? values.size() : 1; }
  /// Whether its name is all there is to know.
  bool is_plain() const {
    return type.kind == ColumnType::Kind::number && missing.empty() && unit.empty();
  }
};

/// "types: {ward: category}", for messages.
std::string type_setting(const std::string& column, const ColumnType& type);

}  // namespace hgl
