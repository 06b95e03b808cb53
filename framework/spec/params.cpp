#include "spec/params.hpp"

#include <fmt/format.h>

#include <hgl/toolkit/formula.hpp>
#include <regex>

#include "support/text/text.hpp"

namespace hgl {
namespace {

using Arithmetic = std::function<double(double, double)>;

/// Nothing if it has a name that is no parameter's, and so is some other text.
std::optional<double> number_of(const Formula& formula, const Value& params,
                                const Location& where) {
  if (formula.type == Formula::Type::number) {
    return formula.number;
  }
  if (formula.type == Formula::Type::name) {
    return formula.name.starts_with('$')
               ? std::optional(param_named(params, formula.name.substr(1), where).number())
               : std::nullopt;
  }
  static const std::map<std::pair<std::string, std::size_t>, Arithmetic> functions{
      {{"+", 2}, std::plus()},
      {{"-", 2}, std::minus()},
      {{"*", 2}, std::multiplies()},
      {{"/", 2}, std::divides()},
      {{"^", 2}, [](double a, double b) { return std::pow(a, b); }},
      {{"min", 2}, [](double a, double b) { return std::min(a, b); }},
      {{"max", 2}, [](double a, double b) { return std::max(a, b); }},
      {{"sqrt", 1}, [](double a, double) { return std::sqrt(a); }},
      {{"exp", 1}, [](double a, double) { return std::exp(a); }},
      {{"log", 1}, [](double a, double) { return std::log(a); }}};
  const auto function = functions.find({formula.name, formula.arguments.size()});
  if (function == functions.end()) {
    return std::nullopt;
  }
  const std::optional<double> first = number_of(formula.arguments.front(), params, where);
  const std::optional<double> last =
      formula.arguments.size() == 1 ? first : number_of(formula.arguments.back(), params, where);
  return first && last ? std::optional(function->second(*first, *last)) : std::nullopt;
}

/// A step's formula works on matrices, so it only gets the parameters' numbers.
std::string with_numbers(const Value& formula, const Value& params) {
  static const std::regex use(R"(\$(\w{1,100}))");
  std::string filled;
  std::string rest = formula.text();
  for (std::smatch found; std::regex_search(rest, found, use); rest = found.suffix().str()) {
    const double number = param_named(params, found[1], formula.location()).number();
    filled += found.prefix().str() +
              (number < 0 ? fmt::format("({})", number) : fmt::format("{}", number));
  }
  return filled + rest;
}

Value substitute_in(const Value& scalar, const Value& params) {
  const std::string& text = scalar.text();
  const Location& where = scalar.location();
  if (text.starts_with('=')) {
    return Value(with_numbers(scalar, params)).locate(where);
  }
  // A parameter's name may hold any character, if it stands alone or after a factor.
  const std::size_t dollar = text.find('$');
  const Value* named = params.find(text.substr(dollar + 1));
  const bool stands_alone = trim(text.substr(0, dollar)).empty();
  if (stands_alone && (named != nullptr || text.find_first_of("+-*/^ ") == std::string::npos)) {
    return param_named(params, text.substr(dollar + 1), where);
  }
  Formula formula;
  try {
    formula = parse_formula(
        named == nullptr ? text : fmt::format("{}({})", text.substr(0, dollar), named->number()),
        where);
  } catch (const InputError&) {
    return scalar;  // Some other text. Where a number is needed, it is refused as none.
  }
  const std::optional<double> number = number_of(formula, params, where);
  if (number && !std::isfinite(*number)) {
    throw InputError(where, fmt::format("{} comes to {}", in_quotes(text), *number));
  }
  return number ? Value(*number).locate(named == nullptr ? where : named->location()) : scalar;
}

bool uses_params(const Value& value) {
  return value.is_scalar() && value.text().find('$') != std::string::npos;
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
  if (uses_params(tree)) {
    return substitute_in(tree, params);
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
  if (filled.is_scalar() && parse_number(filled.text()) && uses_params(typed)) {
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
