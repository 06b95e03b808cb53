#include "report/reference/reference.hpp"

#include <fmt/format.h>

#include <hgl/spec.hpp>

#include "support/text/text.hpp"

namespace hgl {
namespace {

std::string heading_of(Kind kind) {
  std::string heading =
      kind == Kind::penalty ? "penalties" : kind_name(kind) + (kind == Kind::loss ? "es" : "s");
  heading[0] = static_cast<char>(std::toupper(heading[0]));
  return heading;
}

std::string default_of(const Parameter& parameter) {
  if (parameter.is_required) {
    return "required";
  }
  return parameter.fallback.is_null() ? "not set" : parameter.fallback.str();
}

std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '|' || c == '<' || c == '*') {
      escaped += '\\';
    }
    escaped += c;
  }
  return escaped;
}

std::string markdown_table(const std::vector<Parameter>& parameters) {
  if (parameters.empty()) {
    return {};
  }
  std::string table = "\n| parameter | default | values | meaning |\n|---|---|---|---|\n";
  for (const Parameter& parameter : parameters) {
    table += fmt::format("| `{}` | {} | {} | {} |\n", parameter.name,
                         markdown_text(default_of(parameter)), describe_values(parameter),
                         markdown_text(parameter.help));
  }
  return table;
}

}  // namespace

std::string list_components(const Registry& registry) {
  std::map<Kind, std::vector<std::vector<std::string>>> by_kind;
  for (const Registry::Entry* entry : registry.entries()) {
    const Declaration& declaration = entry->offer.declaration;
    by_kind[entry->offer.kind].push_back({"  " + declaration.name, declaration.summary});
  }
  std::string text;
  for (const auto& [kind, rows] : by_kind) {
    text += fmt::format("{}\n{}\n", heading_of(kind), align_columns(rows, 2));
  }
  return text + "`hgl plugins NAME` shows a component's parameters.\n";
}

std::string describe_component(const std::string& name, const Registry& registry) {
  std::string text;
  std::vector<std::string> names;
  for (const Registry::Entry* entry : registry.entries()) {
    const Declaration& declaration = entry->offer.declaration;
    names.push_back(declaration.name);
    if (declaration.name != name) {
      continue;
    }
    text += fmt::format("{}{} ({}, from {})\n{}\n", text.empty() ? "" : "\n", name,
                        kind_name(entry->offer.kind), entry->file.filename().string(),
                        declaration.summary);
    for (const Parameter& parameter : entry->parameters) {
      text += fmt::format("\n  {} ({}): {}\n      {}", parameter.name, default_of(parameter),
                          describe_values(parameter), parameter.help);
    }
    text += entry->parameters.empty() ? "" : "\n";
  }
  if (text.empty()) {
    throw InputError(
        fmt::format("there is no component {}; {}", in_quotes(name), suggest(name, names)));
  }
  return text;
}

std::string reference_markdown(const Registry& registry) {
  std::string page =
      "# Component reference\n\n"
      "`hgl plugins --markdown` writes this page from the components' own declarations.\n";
  std::optional<Kind> section;
  for (const Registry::Entry* entry : registry.entries()) {
    const Kind kind = entry->offer.kind;
    if (std::exchange(section, kind) != kind) {
      page += fmt::format("\n## {}\n", heading_of(kind));
      if (const auto common = common_parameters(kind); !common.empty()) {
        page += fmt::format("\nEvery {} takes these:\n{}", kind_name(kind), markdown_table(common));
      }
    }
    const Declaration& declaration = entry->offer.declaration;
    page += fmt::format("\n### `{}`\n\n{} Library: `{}`.\n{}", declaration.name,
                        markdown_text(declaration.summary), entry->library,
                        markdown_table(declaration.parameters));
  }
  return page + fmt::format("\n## A term\n{}\n## Tuning\n{}", markdown_table(term_parameters()),
                            markdown_table(tuning_parameters(registry)));
}

}  // namespace hgl
