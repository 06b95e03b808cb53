#include <fmt/format.h>

#include "cli/invocation.hpp"
#include "report/reference/reference.hpp"
#include "report/reference/schema.hpp"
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

class PluginsCommand : public Command {
 public:
  std::string name() const override { return "plugins"; }
  std::string summary() const override {
    return "List the components, or one's parameters; verify a plugin";
  }

  void declare(Options& options) override {
    options.add("name", "NAME", name_, "A component whose parameters to show");
    options.add("--verify", "LIBRARY", library_, "Run the conformance checks on a plugin library");
    options.flag("--schema", schema_, "Print a JSON Schema for specs");
    options.flag("--markdown", markdown_, "Print the reference of all components");
  }

  int execute(Invocation& invocation) override {
    if (std::ranges::count(std::array{!name_.empty(), !library_.empty(), schema_, markdown_},
                           true) > 1) {
      throw InputError("give only one of NAME, --verify, --schema and --markdown");
    }
    const Registry& registry = invocation.registry();
    if (!library_.empty()) {
      return verify_library(library_, invocation);
    }
    if (schema_ || markdown_) {
      invocation.print(schema_ ? spec_schema(registry) : reference_markdown(registry));
    } else {
      invocation.print(name_.empty() ? list_components(registry)
                                     : describe_component(name_, registry));
    }
    return 0;
  }

 private:
  std::string name_;
  std::string library_;
  bool schema_ = false;
  bool markdown_ = false;
};

}  // namespace

std::unique_ptr<Command> make_plugins_command() { return std::make_unique<PluginsCommand>(); }

}  // namespace hgl::cli
