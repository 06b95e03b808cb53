// The keys of a data set file that say what columns hold and what they are for.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "data/cells/column_type.hpp"
#include "data/table/table.hpp"

namespace hgl {

/// `types`. A column's name comes before any pattern, and a later pattern before an earlier one.
class DeclaredTypes {
 public:
  DeclaredTypes() = default;
  explicit DeclaredTypes(const Value& types);

  /// nullptr if nothing is declared.
  const ColumnType* find(const std::string& column) const;
  const ColumnType* find_by_name(const std::string& column) const;
  bool is(const std::string& column, ColumnType::Kind kind) const;
  /// Refuses a name or pattern that fits no column of any table.
  void check_against(const std::vector<const Table*>& tables) const;

 private:
  Value description_;
  std::unordered_map<std::string, ColumnType> by_name_;
  std::unordered_map<std::string, ColumnType> by_loose_name_;
  std::vector<std::pair<std::string, ColumnType>> patterns_;
};

/// `unknown`: the label or class values that say nothing.
class UnknownValues {
 public:
  explicit UnknownValues(const Value& values);

  bool has(double number) const { return numbers_.contains(number); }
  bool has(const std::string& text) const;

 private:
  std::set<double> numbers_;
  std::set<std::string> words_;
};

/// `group`: a column, or some parts of its cells or of the ids.
struct GroupRule {
  /// Null for the ids.
  Value column;
  /// Counted from 1; 0 for the whole cell.
  std::size_t first_part = 0;
  std::size_t last_part = 0;
  /// Whether parts also end between letters and digits.
  bool at_digits = false;
  /// In the place of parts: how many characters are cut off the end.
  std::size_t trimmed = 0;
  Location where = {};

  bool is_whole() const { return first_part == 0 && trimmed == 0; }
  Value description() const;
};

struct TableKeys {
  DeclaredTypes types;
  std::optional<UnknownValues> unknown;
  /// Each of these chooses one column, or is null.
  Value group;
  Value split_by;
  /// By the name of the set.
  std::map<std::string, Value> hyperedges;
  /// The first date or number of the test rows.
  Value split_from;
  /// Set if `group` is given, and is not `none`. Its column is `group`.
  std::optional<GroupRule> group_rule;
  bool has_no_groups = false;
  /// `mismatch: allow`.
  bool allows_mismatch = false;
};

/// Reads `types`, `unknown`, `group`, `mismatch`, a `split` by a column, and `hyperedges` from one.
TableKeys read_table_keys(const Value& description);

}  // namespace hgl
