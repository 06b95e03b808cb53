// Checking values against declared parameters.
#include <fmt/format.h>

#include <hgl/registry.hpp>

#include "support/system/files.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using Type = Parameter::Type;

[[noreturn]] void refuse(const Parameter& parameter, const Value& value) {
  throw InputError(
      value.location(),
      fmt::format("{} must be {}, not {}", printable(parameter.name), describe_values(parameter),
                  in_quotes(value.is_scalar() ? value.text() : value.str())));
}

Value resolve_number(const Parameter& parameter, const Value& value) {
  if (parameter.allows_auto && value.is_scalar() && value.text() == "auto") {
    return value;
  }
  const std::optional<double> number =
      value.is_scalar() ? parse_number(value.text()) : std::nullopt;
  const bool is_whole = parameter.type == Type::integer;
  if (!number || (is_whole && (*number != std::floor(*number) || *number > 0x1p53)) ||
      *number < parameter.minimum.value_or(*number) ||
      *number > parameter.maximum.value_or(*number) ||
      (parameter.excludes_minimum && *number == parameter.minimum)) {
    refuse(parameter, value);
  }
  return is_whole ? Value(value.integer()) : Value(*number);
}

Value resolve_texts(const Parameter& parameter, const Value& value) {
  std::vector<Value> items = one_or_many(value);
  if (!std::ranges::all_of(items, &Value::is_scalar)) {
    refuse(parameter, value);
  }
  return Value::list(std::move(items));
}

Value resolve_weights(const Parameter& parameter, const Value& value) {
  if (!value.is_map()) {
    refuse(parameter, value);
  }
  std::vector<Value::Entry> weights = value.entries();
  for (auto& [name, weight] : weights) {
    const Parameter one = Parameter::number("the weight of " + name, {}, {}).at_least(0);
    weight = resolve_number(one, weight).locate(weight.location());
  }
  return Value::map(std::move(weights));
}

std::string full_path(const Path& path) {
  return std::filesystem::absolute(path).lexically_normal().string();
}

Value resolve_program(const Parameter& parameter, const Value& value, const Registry& registry) {
  if (!registry.allows_code()) {
    throw InputError(value.location(), fmt::format("this spec runs a program, {}; if you trust it, "
                                                   "pass --allow-code",
                                                   printable(value.str())));
  }
  std::vector<Value> words = resolve_texts(parameter, value).items();
  if (words.empty()) {
    refuse(parameter, value);
  }
  // Files beside the spec get full paths, so that the spec works from any folder.
  for (Value& word : words) {
    const Path beside = Path(word.location().file).parent_path() / word.text();
    std::error_code ignored;
    if (word.text().find_first_of("./") != std::string::npos &&
        std::filesystem::is_regular_file(beside, ignored)) {
      word = Value(full_path(beside)).locate(word.location());
    }
  }
  return Value::list(std::move(words));
}

Value resolve_component(const Parameter& parameter, Value value, const Registry& registry) {
  // As after `--set method.solver.tolerance=1e-9` on a spec that names no solver.
  if (value.is_map() && value.find("type") == nullptr && !parameter.fallback.is_null()) {
    const Value& fallback = parameter.fallback;
    const Value whole = fallback.is_map() ? fallback : Value::map({{"type", fallback}});
    for (const auto& [key, entry] : whole.entries()) {
      if (value.find(key) == nullptr) {
        value.set(key, entry);
      }
    }
  }
  return registry.resolve(parameter.kind, value);
}

Value resolve_list(Kind kind, const Value& value, const Registry& registry) {
  std::vector<Value> items = one_or_many(value);
  for (Value& item : items) {
    item = registry.resolve(kind, item);
  }
  return Value::list(std::move(items));
}

Value resolve_map(Kind kind, const Value& value, const Registry& registry) {
  Value named = Value::map();
  for (const auto& [name, description] : value.entries()) {
    if (!description.is_null()) {
      named.set(name, registry.resolve(kind, description));
    }
  }
  return named;
}

Value resolve_edges(const Value& edges, const Registry& registry) {
  const bool is_named = edges.is_map() && edges.find("type") == nullptr;
  return (is_named ? resolve_map : resolve_list)(Kind::edges, edges, registry);
}

Value resolve_terms(const Value& terms, const Registry& registry) {
  Value resolved = Value::map();
  for (const auto& [name, given] : terms.entries()) {
    const std::string owner = "the term " + in_quotes(name);
    Value term = resolve_parameters(term_parameters(), given, owner, &registry);
    const Value* laplacian = given.find("laplacian");
    if (term.find("penalty") != nullptr && (laplacian == nullptr || laplacian->is_null())) {
      term.set("laplacian", "unnormalized");
    } else if (const Value form = term.at("laplacian"); form.entries().size() == 1) {
      term.set("laplacian", form.at("type"));
    }
    const Value* edges = given.find("edges");
    if (edges == nullptr || edges->is_null() || edges->str() == "[]" || edges->str() == "{}") {
      throw InputError(given.location(), owner + " needs `edges`, such as `edges: [knn]`");
    }
    term.set("edges", resolve_edges(*edges, registry));
    resolved.set(name, std::move(term));
  }
  return resolved;
}

Value resolve_sections(const Parameter& parameter, const Value& value, const Registry* registry) {
  const auto resolved = [&](const Value& one) {
    return resolve_parameters(parameter.fields, one, "`" + parameter.name + "`", registry);
  };
  if (parameter.type == Type::section) {
    return resolved(value);
  }
  if (parameter.type == Type::sections) {
    std::vector<Value> items = one_or_many(value);
    std::ranges::transform(items, items.begin(), resolved);
    return Value::list(std::move(items));
  }
  std::vector<Value::Entry> entries = value.entries();
  for (Value::Entry& entry : entries) {
    entry.second = resolved(entry.second);
  }
  return Value::map(std::move(entries));
}

Value resolve_value(const Parameter& parameter, const Value& value, const Registry* registry) {
  switch (parameter.type) {
    case Type::number:
    case Type::integer:
      return resolve_number(parameter, value);
    case Type::flag:
      return value.flag();
    case Type::choice:
      if (!value.is_scalar() || std::ranges::count(parameter.choices, value.text()) == 0) {
        refuse(parameter, value);
      }
      return value;
    case Type::text:
      return value.text();
    case Type::texts:
      return resolve_texts(parameter, value);
    case Type::weights:
      return resolve_weights(parameter, value);
    case Type::file:
      return full_path(find_file(value.text(), value.location()));
    case Type::program:
      return resolve_program(parameter, value, *registry);
    case Type::component:
      return resolve_component(parameter, value, *registry);
    case Type::components:
      return resolve_list(parameter.kind, value, *registry);
    case Type::terms:
      return resolve_terms(value, *registry);
    case Type::component_map:
      return resolve_map(parameter.kind, value, *registry);
    case Type::section:
    case Type::sections:
    case Type::section_map:
      return resolve_sections(parameter, value, registry);
    case Type::any:
      return parameter.resolver ? parameter.resolver(value, *registry) : value;
  }
  refuse(parameter, value);
}

std::string describe_range(const Parameter& parameter) {
  std::string text = parameter.type == Type::integer ? "a whole number" : "a number";
  if (parameter.minimum) {
    text += parameter.excludes_minimum ? fmt::format(" above {}", *parameter.minimum)
                                       : fmt::format(" of at least {}", *parameter.minimum);
  }
  if (parameter.maximum) {
    text += fmt::format(" {} at most {}", parameter.minimum ? "and" : "of", *parameter.maximum);
  }
  return parameter.allows_auto ? text + ", or auto" : text;
}

}  // namespace

std::string kind_name(Kind kind) {
  constexpr std::array names{"edge source", "instantiation", "method",   "solver",      "loss",
                             "transform",   "decision",      "stage",    "calibration", "penalty",
                             "picker",      "metric",        "laplacian"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<Parameter> term_parameters() {
  return {Parameter::number("weight", 1, "The term's weight in the objective.").at_least(0),
          Parameter::component(
              "laplacian", Kind::laplacian, "normalized",
              "The Laplacian of the union of its edges; with a penalty, unnormalized if left out."),
          Parameter::component(
              "penalty", Kind::penalty, {},
              "Takes the place of the quadratic form; it needs a solver such as primal_dual."),
          Parameter::any("edges", "Its edge sources, in a list or by name.")};
}

std::string describe_values(const Parameter& parameter) {
  switch (parameter.type) {
    case Type::number:
    case Type::integer:
      return describe_range(parameter);
    case Type::flag:
      return "true or false";
    case Type::choice:
      return "one of " + list_names(parameter.choices);
    case Type::text:
      return "a text";
    case Type::texts:
      return "a list of names";
    case Type::weights:
      return "a map from names to weights";
    case Type::file:
      return "a file";
    case Type::program:
      return "a list of a program and its arguments";
    case Type::component:
      return "any " + kind_name(parameter.kind);
    case Type::components:
      return "a list, each entry any " + kind_name(parameter.kind);
    case Type::terms:
      return "a map of terms";
    case Type::component_map:
      return "a map from names to any " + kind_name(parameter.kind);
    case Type::section:
      return "a map";
    case Type::sections:
      return "a list of maps";
    case Type::section_map:
      return "a map from names to maps";
    case Type::any:
      return "a value";
  }
  return {};
}

Value resolve_parameters(const std::vector<Parameter>& parameters, const Value& given,
                         const std::string& owner, const Registry* registry) {
  std::vector<std::string> keys(parameters.size());
  std::ranges::transform(parameters, keys.begin(), &Parameter::name);
  check_keys(given, keys, owner);
  Value resolved = Value::map().locate(given.location());
  for (const Parameter& parameter : parameters) {
    const Value* typed = given.find(parameter.name);
    const Value value = typed != nullptr && !typed->is_null()
                            ? *typed
                            : Value(parameter.fallback).locate(given.location());
    if (!value.is_null()) {
      resolved.set(parameter.name,
                   resolve_value(parameter, value, registry).locate(value.location()));
    } else if (parameter.is_required) {
      throw InputError(given.location(), fmt::format("{} needs `{}`: {}", owner, parameter.name,
                                                     describe_values(parameter)));
    }
  }
  return resolved;
}

}  // namespace hgl
