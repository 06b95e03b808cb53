#include <hgl/spec.hpp>
#include <nlohmann/json.hpp>

#include "data/plan/file_plan.hpp"
#include "report/reference/reference.hpp"
#include "study/study_file.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using Schema = nlohmann::ordered_json;

Schema of_type(const char* type) { return {{"type", type}}; }

Schema reference_to(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

Schema any_of(const std::vector<Schema>& forms) { return {{"anyOf", forms}}; }

Schema one_or_list(const Schema& item) {
  return any_of({item, {{"type", "array"}, {"items", item}}});
}

/// In any map, null deletes the key of the spec that is extended.
Schema map_of(const Schema& entry) {
  return {{"type", "object"}, {"additionalProperties", any_of({entry, of_type("null")})}};
}

std::string definition_name(Kind kind) {
  return kind == Kind::edges ? "edges"
                             : kind_name(kind == Kind::instantiation ? Kind::method : kind);
}

Schema number_schema(const Parameter& parameter) {
  Schema number = of_type(parameter.type == Parameter::Type::integer ? "integer" : "number");
  if (parameter.minimum) {
    number[parameter.excludes_minimum ? "exclusiveMinimum" : "minimum"] = *parameter.minimum;
  }
  if (parameter.maximum) {
    number["maximum"] = *parameter.maximum;
  }
  return parameter.allows_auto ? any_of({number, {{"const", "auto"}}}) : number;
}

Schema object_schema(const std::vector<Parameter>& parameters,
                     Schema properties = Schema::object());

Schema values_schema(const Parameter& parameter) {
  using Type = Parameter::Type;
  switch (parameter.type) {
    case Type::number:
    case Type::integer:
      return number_schema(parameter);
    case Type::flag:
      return of_type("boolean");
    case Type::choice:
      return {{"enum", parameter.choices}};
    case Type::text:
    case Type::file:
      return reference_to("text");
    case Type::texts:
    case Type::program:
      return one_or_list(reference_to("text"));
    case Type::weights:
      return map_of(any_of({{{"type", "number"}, {"minimum", 0}}, reference_to("param")}));
    case Type::component:
      return reference_to(definition_name(parameter.kind));
    case Type::components:
      return one_or_list(
          any_of({reference_to(definition_name(parameter.kind)), reference_to("param")}));
    case Type::terms:
      return map_of(any_of({reference_to("term"), reference_to("param")}));
    case Type::component_map:
      return map_of(any_of({reference_to(definition_name(parameter.kind)), reference_to("param")}));
    case Type::section:
      return object_schema(parameter.fields);
    case Type::sections:
      return one_or_list(object_schema(parameter.fields));
    case Type::section_map:
      return map_of(parameter.fields.front().name == "file"
                        ? any_of({object_schema(parameter.fields), reference_to("text")})
                        : object_schema(parameter.fields));
    case Type::any:
      break;
  }
  return parameter.fields.empty()
             ? Schema::object()
             : any_of({object_schema(parameter.fields), one_or_list(reference_to("text"))});
}

/// A map of these properties and the other parameters, and nothing else.
Schema object_schema(const std::vector<Parameter>& parameters, Schema properties) {
  for (const Parameter& parameter : parameters) {
    Schema property = any_of({values_schema(parameter), reference_to("param"), of_type("null")});
    property["description"] = parameter.help;
    if (parameter.fallback.is_scalar()) {
      const Schema typed = Schema::parse(parameter.fallback.text(), nullptr, false);
      property["default"] = typed.is_discarded() ? Schema(parameter.fallback.text()) : typed;
    }
    properties.emplace(parameter.name, std::move(property));
  }
  return {
      {"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

/// A name, or a map whose keys follow from its `type`. A map with no type changes an inherited one.
Schema component_schema(const std::string& definition, const Registry& registry) {
  std::vector<Schema> names;
  std::vector<Schema> rules;
  for (const Registry::Entry* entry : registry.entries()) {
    if (definition_name(entry->offer.kind) == definition) {
      const Declaration& declaration = entry->offer.declaration;
      const Schema name = {{"const", declaration.name}, {"description", declaration.summary}};
      names.push_back(name);
      rules.push_back({{"if", {{"required", {"type"}}, {"properties", {{"type", name}}}}},
                       {"then", object_schema(entry->parameters, {{"type", true}})}});
    }
  }
  if (names.empty()) {
    return false;
  }
  return any_of(
      {any_of(names),
       {{"type", "object"}, {"properties", {{"type", any_of(names)}}}, {"allOf", rules}}});
}

/// What the parts of a file refer to.
Schema definitions_of(const Registry& registry) {
  Schema definitions;
  definitions["text"] = {{"type", {"string", "number", "boolean"}}};
  definitions["param"] = {{"type", "string"}, {"pattern", "\\$."}};
  Schema named_edges = map_of(reference_to("edges"));
  named_edges["not"] = {{"required", {"type"}}};
  definitions["term"] = object_schema(
      term_parameters(), {{"edges", any_of({one_or_list(reference_to("edges")), named_edges})}});
  for (const Kind kind :
       {Kind::edges, Kind::method, Kind::solver, Kind::loss, Kind::transform, Kind::decision,
        Kind::stage, Kind::calibration, Kind::penalty, Kind::picker, Kind::laplacian}) {
    definitions[definition_name(kind)] = component_schema(definition_name(kind), registry);
  }
  return definitions;
}

Schema spec_schema(const Registry& registry) {
  const Schema grid = map_of({{"type", {"array", "object"}}});
  const auto share = [](const char* help) -> Schema {
    return {{"type", "number"},
            {"exclusiveMinimum", 0},
            {"exclusiveMaximum", 1},
            {"description", help}};
  };
  const auto by_label = [](const Schema& one) { return any_of({one, map_of(one)}); };
  return object_schema(
      {}, {
              {"hgl", {{"const", format_version}, {"description", "The format version."}}},
              {"extends",
               {{"type", "string"},
                {"description", "A spec to start from: a file or a shipped name."}}},
              {"plugins", one_or_list(of_type("string"))},
              {"params", of_type("object")},
              {"seed", {{"type", "integer"}, {"minimum", 0}}},
              {"method", reference_to("method")},
              {"calibration", any_of({reference_to("calibration"), of_type("null")})},
              {"decision", any_of({reference_to("decision"), of_type("null")})},
              {"coverage", share("The share of truths that intervals or sets hold.")},
              {"threshold", by_label(share("The probability from which a label is given."))},
              {"sensitivity", by_label(share("The share of a label's positives to be found."))},
              {"tune", any_of({object_schema(tuning_parameters(registry),
                                             {{"grid", any_of({grid, of_type("null")})}}),
                               of_type("null")})},
          });
}

Schema study_schema() {
  Schema block = object_schema(block_parameters());
  for (const Parameter& parameter : Protocol::parameters()) {
    Schema& values = block["properties"][parameter.name];
    values = any_of({one_or_list(values_schema(parameter)), of_type("object")});
    values["description"] = parameter.help;
  }
  block["additionalProperties"] = true;  // Any key of a spec may vary.
  const Schema vary = any_of({one_or_list(block), of_type("null")});
  return object_schema(study_parameters(), {{"vary", vary}});
}

}  // namespace

std::string json_schema(const std::string& kind, const Registry& registry) {
  if (kind != "spec" && kind != "data" && kind != "study") {
    throw InputError("there are schemas of spec, data and study, but not of " + in_quotes(kind));
  }
  Schema schema = kind == "spec"    ? spec_schema(registry)
                  : kind == "study" ? study_schema()
                                    : object_schema(dataset_parameters());
  schema["$schema"] = "http://json-schema.org/draft-07/schema#";
  schema["title"] = "An hgl " + (kind == "data" ? "data set file" : kind);
  schema["required"] = {"hgl"};
  schema["definitions"] = definitions_of(registry);
  if (kind != "spec") {
    schema["definitions"]["param"] = false;
  }
  return schema.dump(1, ' ', false, Schema::error_handler_t::replace) + "\n";
}

}  // namespace hgl
