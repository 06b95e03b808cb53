#include "support/text/overrides.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// The first step of a dotted key, and the rest. Names may hold dots themselves (a label 486.10,
/// any key of a grid), so a key that the map already has wins.
std::pair<std::string, std::string> first_step(const Value& tree, const std::string& key) {
  std::size_t end = key.size();
  while (end != std::string::npos && end > 0 && tree.find(key.substr(0, end)) == nullptr) {
    end = key.rfind('.', end - 1);
  }
  if (end == std::string::npos || end == 0) {
    end = std::min(key.find('.'), key.size());
  }
  return {key.substr(0, end), end < key.size() ? key.substr(end + 1) : ""};
}

std::optional<std::size_t> list_position(const Value& list, const std::string& step) {
  const auto position = parse_integer(step);
  if (!position || *position < 0 || static_cast<std::size_t>(*position) >= list.items().size()) {
    return std::nullopt;
  }
  return *position;
}

/// A component may be written as its bare name.
Value as_map(const Value& value) {
  if (value.is_map()) {
    return value;
  }
  return (value.is_scalar() ? Value::map({{"type", value}}) : Value::map())
      .locate(value.location());
}

bool same_type(const Value& a, const Value& b) { return a.str() == b.str(); }

}  // namespace

Value merge(const Value& base, const Value& change) {
  const Value* old_type = base.is_scalar() ? &base : base.find("type");
  if (change.is_scalar() && base.is_map() && old_type != nullptr && same_type(*old_type, change)) {
    return base;
  }
  if (!change.is_map()) {
    return change;
  }
  const Value* new_type = change.find("type");
  const bool starts_afresh =
      new_type != nullptr && old_type != nullptr && !same_type(*old_type, *new_type);
  Value merged = as_map(starts_afresh ? Value() : base);
  if (merged.location().file.empty()) {
    merged.locate(change.location());
  }
  for (const auto& [key, value] : change.entries()) {
    if (value.is_null()) {
      merged.erase(key);
    } else {
      const Value* old = merged.find(key);
      merged.set(key, merge(old == nullptr ? Value() : *old, value));
    }
  }
  return merged;
}

Value merge_at(const Value& base, const std::string& key, const Value& change) {
  constexpr std::size_t max_steps = 64;
  if (key.empty() || key.ends_with('.') || split_text(key, '.').size() > max_steps) {
    throw InputError(change.location(), in_quotes(key) + " is no key; one looks like method.alpha");
  }
  const auto [step, rest] = first_step(base, key);
  if (base.is_list()) {
    const auto position = list_position(base, step);
    if (!position) {
      throw InputError(change.location(),
                       fmt::format("{} is not an entry of this list of {}, numbered from 0",
                                   in_quotes(step), base.items().size()));
    }
    std::vector<Value> items = base.items();
    Value& item = items[*position];
    item = rest.empty() ? merge(item, change) : merge_at(item, rest, change);
    std::erase_if(items, [](const Value& entry) { return entry.is_null(); });
    return Value::list(std::move(items)).locate(base.location());
  }
  if (rest.empty()) {
    return merge(base, Value::map({{step, change}}).locate(change.location()));
  }
  const Value* found = base.find(step);
  if (found == nullptr && change.is_null()) {
    return base;
  }
  const Value inner = found == nullptr ? Value::map().locate(change.location()) : *found;
  Value merged = as_map(base);
  // The keys of a grid are dotted themselves.
  merged.set(step, step == "grid" ? merge(inner, Value::map({{rest, change}}))
                                  : merge_at(inner, rest, change));
  return merged;
}

const Value* find_at(const Value& tree, const std::string& key) {
  const auto [step, rest] = first_step(tree, key);
  const Value* found = tree.find(step);
  if (const auto position = tree.is_list() ? list_position(tree, step) : std::nullopt) {
    found = &tree.items()[*position];
  }
  return found == nullptr || rest.empty() ? found : find_at(*found, rest);
}

std::vector<Value> grid_values(const Value& values) {
  if (values.is_list() && !values.items().empty()) {
    return values.items();
  }
  const std::string forms =
      "a list of values, {powers_of_2: [FROM, TO]} or {powers_of_10: [FROM, TO]}";
  if (!values.is_map() || values.entries().size() != 1) {
    throw InputError(values.location(), "expected " + forms);
  }
  check_keys(values, {"powers_of_2", "powers_of_10"}, "a range of values");
  const auto& [kind, range] = values.entries().front();
  constexpr std::int64_t largest_power = 300;
  const std::vector<Value>& ends = range.items();
  if (ends.size() != 2 || ends[0].integer() > ends[1].integer() ||
      ends[0].integer() < -largest_power || ends[1].integer() > largest_power) {
    throw InputError(range.location(), fmt::format("{} takes [FROM, TO], rising, from -{} to {}",
                                                   kind, largest_power, largest_power));
  }
  std::vector<Value> powers;
  for (std::int64_t power = ends[0].integer(); power <= ends[1].integer(); ++power) {
    const double number = kind == "powers_of_2" ? std::ldexp(1.0, static_cast<int>(power))
                                                : *parse_number(fmt::format("1e{}", power));
    powers.push_back(Value(number).locate(values.location()));
  }
  return powers;
}

}  // namespace hgl
