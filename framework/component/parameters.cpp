#include <hgl/parameters.hpp>
#include <hgl/registry.hpp>

namespace hgl {
namespace {

template <class Change>
Parameter changed(Parameter parameter, Change change) {
  change(parameter);
  return parameter;
}

}  // namespace

Parameter Parameter::number(std::string name, Value fallback, std::string help) {
  return {std::move(name), Type::number, std::move(fallback), std::move(help)};
}

Parameter Parameter::integer(std::string name, Value fallback, std::string help) {
  return Parameter{std::move(name), Type::integer, std::move(fallback), std::move(help)}.at_least(
      0);
}

Parameter Parameter::flag(std::string name, Value fallback, std::string help) {
  return {std::move(name), Type::flag, std::move(fallback), std::move(help)};
}

Parameter Parameter::choice(std::string name, std::vector<std::string> choices, std::string help) {
  Value first = choices.at(0);
  return {std::move(name), Type::choice, std::move(first), std::move(help), std::move(choices)};
}

Parameter Parameter::text(std::string name, Value fallback, std::string help) {
  return {std::move(name), Type::text, std::move(fallback), std::move(help)};
}

Parameter Parameter::texts(std::string name, std::string help) {
  return {std::move(name), Type::texts, {}, std::move(help)};
}

Parameter Parameter::weights(std::string name, std::string help) {
  return {std::move(name), Type::weights, {}, std::move(help)};
}

Parameter Parameter::file(std::string name, std::string help) {
  return {std::move(name), Type::file, {}, std::move(help)};
}

Parameter Parameter::program(std::string name, std::string help) {
  return {std::move(name), Type::program, {}, std::move(help)};
}

Parameter Parameter::component(std::string name, Kind kind, Value fallback, std::string help) {
  return {std::move(name), Type::component, std::move(fallback), std::move(help), {}, kind};
}

Parameter Parameter::components(std::string name, Kind kind, std::string help) {
  return {std::move(name), Type::components, {}, std::move(help), {}, kind};
}

Parameter Parameter::component_map(std::string name, Kind kind, std::string help) {
  return {std::move(name), Type::component_map, {}, std::move(help), {}, kind};
}

Parameter Parameter::term_map(std::string name, std::string help) {
  return {std::move(name), Type::terms, {}, std::move(help)};
}

Parameter Parameter::section(std::string name, std::vector<Parameter> fields, std::string help) {
  return {.name = std::move(name),
          .type = Type::section,
          .help = std::move(help),
          .fields = std::move(fields)};
}

Parameter Parameter::sections(std::string name, std::vector<Parameter> fields, std::string help) {
  return changed(section(std::move(name), std::move(fields), std::move(help)),
                 [](Parameter& parameter) { parameter.type = Type::sections; });
}

Parameter Parameter::section_map(std::string name, std::vector<Parameter> fields,
                                 std::string help) {
  return changed(section(std::move(name), std::move(fields), std::move(help)),
                 [](Parameter& parameter) { parameter.type = Type::section_map; });
}

Parameter Parameter::any(std::string name, std::string help, Resolver resolver) {
  return {.name = std::move(name),
          .type = Type::any,
          .help = std::move(help),
          .resolver = std::move(resolver)};
}

Parameter Parameter::at_least(double bound) const {
  return changed(*this, [&](Parameter& parameter) { parameter.minimum = bound; });
}

Parameter Parameter::above(double bound) const {
  return changed(at_least(bound), [](Parameter& parameter) { parameter.excludes_minimum = true; });
}

Parameter Parameter::at_most(double bound) const {
  return changed(*this, [&](Parameter& parameter) { parameter.maximum = bound; });
}

Parameter Parameter::or_auto() const {
  return changed(*this, [](Parameter& parameter) { parameter.allows_auto = true; });
}

Parameter Parameter::required() const {
  return changed(*this, [](Parameter& parameter) { parameter.is_required = true; });
}

std::optional<double> Settings::number_or_auto(const std::string& name) const {
  return text(name) == "auto" ? std::nullopt : std::optional(number(name));
}

std::size_t Settings::integer(const std::string& name) const {
  return static_cast<std::size_t>(values_.at(name).integer());
}

std::vector<std::string> Settings::texts(const std::string& name) const {
  std::vector<std::string> found;
  if (has(name)) {
    for (const Value& item : values_.at(name).items()) {
      found.push_back(item.text());
    }
  }
  return found;
}

std::shared_ptr<const Registry> Settings::registry() const { return registry_.shared_from_this(); }

void Settings::reject(const std::string& name, const std::string& cause) const {
  throw InputError((has(name) ? values_.at(name) : values_).location(), name + ": " + cause);
}

std::shared_ptr<const Component> Settings::create(Kind kind, const Value& description) const {
  return parts_.emplace_back(registry_.create(kind, description));
}

}  // namespace hgl
