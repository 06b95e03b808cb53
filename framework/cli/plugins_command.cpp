#include <fmt/core.h>

#include "cli/session.hpp"
#include "run/conformance.hpp"
#include "spec/reference.hpp"
#include "spec/schema.hpp"

namespace hgl::cli {
namespace {

int verify_library(const std::string& file, Session& session) {
  constexpr std::array status_words{"ok", "FAILED", "skipped"};
  std::array<std::size_t, status_words.size()> counts{};
  for (const Registry::Entry* entry : session.registry().load(file)) {
    session.print(
        fmt::format("{} ({})\n", entry->offer.declaration.name, kind_name(entry->offer.kind)));
    for (const Verdict& verdict : verify_component(*entry, session.registry())) {
      const auto status = static_cast<std::size_t>(verdict.status);
      ++counts.at(status);
      session.print(fmt::format("  {:8}{}{}{}\n", status_words.at(status), verdict.check,
                                verdict.reason.empty() ? "" : ": ", verdict.reason));
    }
  }
  session.print(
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

  int execute(Session& session) override {
    if (std::ranges::count(std::array{!name_.empty(), !library_.empty(), schema_, markdown_},
                           true) > 1) {
      throw InputError("give only one of NAME, --verify, --schema and --markdown");
    }
    const Registry& registry = session.registry();
    if (!library_.empty()) {
      return verify_library(library_, session);
    }
    if (schema_ || markdown_) {
      session.print(schema_ ? spec_schema(registry) : reference_markdown(registry));
    } else {
      session.print(name_.empty() ? list_components(registry)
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
