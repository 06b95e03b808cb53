#include <fmt/format.h>

#include "cli/invocation.hpp"
#include "report/reference/reference.hpp"
#include "verify/conformance.hpp"

namespace hgl::cli {
namespace {

int verify_library(const std::string& file, Invocation& invocation) {
  constexpr std::array status_words{"ok", "FAILED", "skipped"};
  std::array<std::size_t, status_words.size()> counts{};
  for (const Registry::Entry* entry : invocation.registry().load(file)) {
    invocation.print(
        fmt::format("{} ({})\n", entry->offer.declaration.name, kind_name(entry->offer.kind)));
    for (const Verdict& verdict : verify_component(*entry, invocation.registry())) {
      const auto status = static_cast<std::size_t>(verdict.status);
      ++counts.at(status);
      invocation.print(fmt::format("  {:8}{}{}{}\n", status_words.at(status), verdict.check,
                                   verdict.reason.empty() ? "" : ": ", verdict.reason));
    }
  }
  invocation.print(
      fmt::format("Checks: {} ok, {} failed, {} skipped\n", counts[0], counts[1], counts[2]));
  return counts[1] == 0 ? 0 : 1;
}

}  // namespace

int plugins_command(Options& options) {
  std::string name;
  std::string library;
  std::optional<std::string> schema;
  bool markdown = false;
  options.add("name", "NAME", name, "A component whose parameters to show");
  options.add("--verify", "LIBRARY", library, "Run the conformance checks on a plugin library");
  options.flag_or_value("--schema", "[spec|data|study]", schema,
                        "Print a JSON Schema for such files");
  options.flag("--markdown", markdown, "Print the reference of all components");
  Invocation invocation(options);

  if (std::ranges::count(std::array{!name.empty(), !library.empty(), schema.has_value(), markdown},
                         true) > 1) {
    throw InputError("give only one of NAME, --verify, --schema and --markdown");
  }
  const Registry& registry = invocation.registry();
  if (!library.empty()) {
    return verify_library(library, invocation);
  }
  if (schema) {
    invocation.print(json_schema(schema->empty() ? "spec" : *schema, registry));
  } else if (markdown) {
    invocation.print(reference_markdown(registry));
  } else {
    invocation.print(name.empty() ? list_components(registry) : describe_component(name, registry));
  }
  return 0;
}

}  // namespace hgl::cli
