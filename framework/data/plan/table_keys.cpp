#include "data/plan/table_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/plan/file_plan.hpp"
#include "data/table/columns.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

GroupRule read_group_rule(const Value& group) {
  GroupRule rule{.column = group, .where = group.location()};
  if (group.find("column") != nullptr || group.find("parts") != nullptr ||
      group.find("trim") != nullptr) {
    check_keys(group, {"column", "parts", "digits", "trim"}, "'group'");
    rule.column = given_in(group, "column") != nullptr ? group.at("column") : Value();
  }
  if (const Value* parts = group.find("parts")) {
    const std::vector<Value> ends = one_or_many(*parts);
    if (ends.empty() || ends.size() > 2) {
      throw InputError(parts->location(), "'parts' is one number, or the first and the last");
    }
    rule.first_part = whole_number(ends.front(), "parts", 1, 100);
    rule.last_part = whole_number(ends.back(), "parts", rule.first_part, 100);
    rule.at_digits = given_in(group, "digits") != nullptr && group.at("digits").flag();
  }
  if (const Value* trim = group.find("trim")) {
    if (!rule.is_whole()) {
      throw InputError(trim->location(), "give 'group' either 'parts' or 'trim'");
    }
    rule.trimmed = whole_number(*trim, "trim", 1, 100);
  }
  if (!rule.column.is_null()) {
    check_column_choice(rule.column);
  }
  return rule;
}

}  // namespace

Value GroupRule::description() const {
  if (is_whole() && !column.is_null()) {
    return column;
  }
  Value keys = Value::map();
  if (is_whole() || !column.is_null()) {
    keys.set("column", column);
  }
  if (first_part != 0) {
    keys.set("parts", Value::list({first_part, last_part}));
  }
  if (trimmed > 0) {
    keys.set("trim", trimmed);
  }
  if (at_digits) {
    keys.set("digits", true);
  }
  return keys;
}

DeclaredTypes::DeclaredTypes(const Value& types) : description_(types) {
  if (!types.is_map()) {
    throw InputError(types.location(),
                     "'types' gives columns a type, as in types: {ward: category}");
  }
  for (const auto& [name, description] : types.entries()) {
    const ColumnType type = ColumnType::read(description);
    by_name_[name] = by_loose_name_[loose_name(name)] = type;
    if (is_pattern(name)) {
      patterns_.emplace(patterns_.begin(), loose_name(name), type);
    }
  }
}

const ColumnType* DeclaredTypes::find_by_name(const std::string& column) const {
  if (by_name_.empty()) {
    return nullptr;
  }
  if (const auto found = by_name_.find(column); found != by_name_.end()) {
    return &found->second;
  }
  const auto found = by_loose_name_.find(loose_name(column));
  return found == by_loose_name_.end() ? nullptr : &found->second;
}

const ColumnType* DeclaredTypes::find(const std::string& column) const {
  const ColumnType* named = find_by_name(column);
  if (named != nullptr || patterns_.empty()) {
    return named;
  }
  const std::string loose = loose_name(column);
  const auto found = std::ranges::find_if(
      patterns_, [&](const auto& pattern) { return fits_pattern(pattern.first, loose); });
  return found == patterns_.end() ? nullptr : &found->second;
}

bool DeclaredTypes::is(const std::string& column, ColumnType::Kind kind) const {
  const ColumnType* type = find(column);
  return type != nullptr && type->kind == kind;
}

void DeclaredTypes::check_against(const std::vector<const Table*>& tables) const {
  if (by_name_.empty()) {
    return;
  }
  std::vector<std::string> names;
  std::set<std::string> loose;
  for (const Table* table : tables) {
    for (const Index column : visible_columns(*table)) {
      loose.insert(loose_name(names.emplace_back(table->columns[column].name)));
    }
  }
  for (const auto& [name, type] : description_.entries()) {
    const std::string wanted = loose_name(name);
    const auto fits = [&](const std::string& column) { return fits_pattern(wanted, column); };
    if (!loose.contains(wanted) && std::ranges::none_of(loose, fits)) {
      throw InputError(type.location(), fmt::format("{} is given a type, but is no column; {}",
                                                    in_quotes(name), suggest(name, names)));
    }
  }
}

UnknownValues::UnknownValues(const Value& values) {
  for (const Value& value : one_or_many(values)) {
    if (!value.is_scalar()) {
      throw InputError(values.location(), "'unknown' lists label values, as in unknown: [-1]");
    }
    words_.insert(value_key(value.text()));
    if (const std::optional<double> number = parse_number(value.text())) {
      numbers_.insert(*number);
    }
  }
}

bool UnknownValues::has(const std::string& text) const { return words_.contains(value_key(text)); }

TableKeys read_table_keys(const Value& description) {
  const auto column_choice = [](const Value& choice) {
    check_column_choice(choice);
    return choice;
  };
  TableKeys keys;
  if (const Value* types = given_in(description, "types")) {
    keys.types = DeclaredTypes(*types);
  }
  if (const Value* unknown = given_in(description, "unknown")) {
    keys.unknown.emplace(*unknown);
  }
  if (const Value* group = given_in(description, "group")) {
    keys.has_no_groups = group->is_scalar() && group->text() == "none";
    if (!keys.has_no_groups) {
      keys.group_rule = read_group_rule(*group);
      keys.group = keys.group_rule->column;
    }
  }
  if (const Value* mismatch = given_in(description, "mismatch")) {
    keys.allows_mismatch = mismatch->text() == "allow";
    if (!keys.allows_mismatch && mismatch->text() != "stop") {
      throw InputError(mismatch->location(), "'mismatch' must be stop or allow");
    }
  }
  if (const Value* split = given_in(description, "split");
      split != nullptr && (split->find("by") != nullptr || split->find("from") != nullptr)) {
    const Value* from = given_in(*split, "from");
    if (split->entries().size() != 2 || given_in(*split, "by") == nullptr || from == nullptr ||
        !from->is_scalar()) {
      throw InputError(split->location(),
                       "'by' and 'from' go together and alone, as in split: {by: day, from: "
                       "2025-12-01}");
    }
    keys.split_by = column_choice(split->at("by"));
    keys.split_from = *from;
  }
  if (const Value* sets = given_in(description, "hyperedges"); sets != nullptr && sets->is_map()) {
    for (const auto& [name, set] : sets->entries()) {
      if (set.find("column") != nullptr) {
        check_keys(set, {"column"}, "a set of hyperedges from a column");
        keys.hyperedges[name] = column_choice(set.at("column"));
      }
    }
  }
  return keys;
}

}  // namespace hgl
