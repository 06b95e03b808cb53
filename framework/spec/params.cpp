#include "spec/params.hpp"

#include <fmt/format.h>

#include "support/text/text.hpp"

namespace hgl {
namespace {

struct ParamUse {
  std::optional<double> factor;
  std::string name;
};

std::optional<ParamUse> use_in(const Value& value) {
  const std::size_t dollar = value.is_scalar() ? value.text().find('$') : std::string::npos;
  if (dollar == std::string::npos) {
    return std::nullopt;
  }
  const std::string_view text = value.text();
  const std::string name(text.substr(dollar + 1));
  const std::string_view before = trim(text.substr(0, dollar));
  if (before.empty()) {
    return ParamUse{std::nullopt, name};
  }
  const auto factor = parse_number(trim(before.substr(0, before.size() - 1)));
  return factor && before.ends_with('*') ? std::optional(ParamUse{factor, name}) : std::nullopt;
}

}  // namespace

const Value& param_named(const Value& params, const std::string& name, const Location& where) {
  if (const Value* found = params.find(name)) {
    return *found;
  }
  std::vector<std::string> names;
  for (const Value::Entry& entry : params.entries()) {
    names.push_back(entry.first);
  }
  throw InputError(where,
                   fmt::format("`params` has no {}; {}", in_quotes(name), suggest(name, names)));
}

Value substitute_params(const Value& tree, const Value& params) {
  if (const auto use = use_in(tree)) {
    const Value& value = param_named(params, use->name, tree.location());
    return use->factor ? Value(*use->factor * value.number()).locate(value.location()) : value;
  }
  if (tree.is_list()) {
    std::vector<Value> items = tree.items();
    for (Value& item : items) {
      item = substitute_params(item, params);
    }
    return Value::list(std::move(items)).locate(tree.location());
  }
  if (!tree.is_map()) {
    return tree;
  }
  std::vector<Value::Entry> entries = tree.entries();
  for (Value::Entry& entry : entries) {
    entry.second = substitute_params(entry.second, params);
  }
  return Value::map(std::move(entries)).locate(tree.location());
}

Value restore_params(const Value& filled, const Value& typed) {
  if (filled.is_scalar() && parse_number(filled.text()) && use_in(typed)) {
    return typed;
  }
  if (filled.is_list() && typed.is_list() && filled.items().size() == typed.items().size()) {
    std::vector<Value> items = filled.items();
    for (std::size_t i = 0; i < items.size(); ++i) {
      items[i] = restore_params(items[i], typed.items()[i]);
    }
    return Value::list(std::move(items));
  }
  if (!filled.is_map()) {
    return filled;
  }
  std::vector<Value::Entry> entries = filled.entries();
  for (auto& [key, value] : entries) {
    if (const Value* original = typed.find(key)) {
      value = restore_params(value, *original);
    }
  }
  return Value::map(std::move(entries));
}

}  // namespace hgl
