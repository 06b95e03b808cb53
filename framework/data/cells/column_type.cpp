#include "data/cells/column_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::array type_names{"number", "flag", "category", "list", "text", "date", "ignore"};

ColumnType::Kind kind_named(const Value& name) {
  const auto* found = std::find(type_names.begin(), type_names.end(), name.text());
  if (found == type_names.end()) {
    throw InputError(name.location(),
                     fmt::format("there is no column type {}; {}", in_quotes(name.text()),
                                 suggest(name.text(), {type_names.begin(), type_names.end()})));
  }
  return static_cast<ColumnType::Kind>(found - type_names.begin());
}

}  // namespace

ColumnType ColumnType::read(const Value& description) {
  if (!description.is_map()) {
    return {kind_named(description)};
  }
  ColumnType type{kind_named(description.at("type"))};
  std::vector<std::string> keys{"type"};
  if (type.kind == Kind::list || type.kind == Kind::date) {
    keys.emplace_back(type.kind == Kind::list ? "separator" : "order");
  }
  check_keys(description, keys, fmt::format("the type '{}'", type.name()));
  if (const Value* separator = description.find("separator")) {
    if (!separator->is_scalar() || separator->text().empty()) {
      throw InputError(separator->location(), "'separator' must be text in quotes, such as \"#\"");
    }
    type.separator = separator->text();
  }
  if (const Value* order = description.find("order")) {
    if (order->text() != "dmy" && order->text() != "mdy") {
      throw InputError(order->location(),
                       "'order' must be dmy or mdy, not " + in_quotes(order->text()));
    }
    type.order = order->text() == "dmy" ? DateOrder::day_first : DateOrder::month_first;
  }
  return type;
}

Value ColumnType::description() const {
  Value type = std::string(name());
  if (!separator.empty()) {
    return Value::map({{"type", type}, {"separator", separator}});
  }
  if (order != DateOrder::unknown) {
    return Value::map({{"type", type}, {"order", order == DateOrder::day_first ? "dmy" : "mdy"}});
  }
  return type;
}

std::string_view ColumnType::name() const { return type_names.at(static_cast<std::size_t>(kind)); }

std::string type_setting(const std::string& column, const ColumnType& type) {
  return "types: " + printable(Value::map({{column, type.description()}}).str());
}

}  // namespace hgl
