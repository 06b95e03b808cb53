#include "cli/session.hpp"
#include "spec/reference.hpp"

namespace hgl::cli {
namespace {

class PluginsCommand : public Command {
 public:
  std::string name() const override { return "plugins"; }
  std::string summary() const override {
    return "List the components, or one's parameters; verify a plugin";
  }

  void declare(Options& options) override {
    options.add("name", "NAME", name_, "A component whose parameters to show");
    options.flag("--markdown", markdown_, "Print the reference of all components");
  }

  int execute(Session& session) override {
    const Registry& registry = session.registry();
    if (markdown_) {
      session.print(reference_markdown(registry));
    } else {
      session.print(name_.empty() ? list_components(registry)
                                  : describe_component(name_, registry));
    }
    return 0;
  }

 private:
  std::string name_;
  bool markdown_ = false;
};

}  // namespace

std::unique_ptr<Command> make_plugins_command() { return std::make_unique<PluginsCommand>(); }

}  // namespace hgl::cli
