#include <iostream>

#include "cli/invocation.hpp"
#include "study/study_file.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::cli {
namespace {

bool has_any(const Value& file, const std::vector<std::string>& keys) {
  return std::ranges::any_of(keys,
                             [&](const std::string& key) { return file.find(key) != nullptr; });
}

void check_view_transforms(const Value& description, const Registry& registry) {
  if (const Value* views = description.find("views"); views != nullptr && views->is_map()) {
    for (const Value::Entry& view : views->entries()) {
      if (const Value* transforms = view.second.find("transform")) {
        for (const Value& transform : one_or_many(*transforms)) {
          registry.create<Transform>(transform);
        }
      }
    }
  }
}

/// Returns what kind of file it is.
std::string check_file(const std::string& name, const Invocation& invocation) {
  std::error_code ignored;
  const Value file = std::filesystem::is_regular_file(name, ignored) ? read_yaml(name) : Value();
  if (has_any(file, {"datasets", "methods", "vary", "repeats"})) {
    read_study(file, invocation.registry(), invocation.load_options());
    return "study";
  }
  if (has_any(file,
              {"data", "train", "test", "labels", "class", "views", "hyperedges", "graphs"})) {
    check_dataset(file, invocation.load_options());
    check_view_transforms(file, invocation.registry());
    return "data set file";
  }
  Spec::load(name, invocation.registry()).check();
  return "spec";
}

class CheckCommand : public Command {
 public:
  std::string name() const override { return "check"; }
  std::string summary() const override {
    return "Check specs, data set files and studies without running them";
  }

  void declare(Options& options) override {
    options.add("files", "FILE", files_, "The files to check");
  }

  int execute(Invocation& invocation) override {
    if (files_.empty()) {
      throw InputError("name at least one file to check");
    }
    int status = 0;
    for (const std::string& file : files_) {
      try {
        invocation.print(printable(file) + ": a valid " + check_file(file, invocation) + "\n");
      } catch (const InputError& error) {
        std::cerr << "hgl: error: " << error.what() << '\n';
        status = 2;
      }
    }
    return status;
  }

 private:
  std::vector<std::string> files_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace hgl::cli
