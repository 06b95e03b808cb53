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
  if (has_any(file, {"data", "train", "test", "labels", "class", "values", "views", "hyperedges",
                     "graphs"})) {
    check_dataset(file, invocation.load_options());
    check_view_transforms(file, invocation.registry());
    return "data set file";
  }
  Spec::load(name, invocation.registry()).check();
  return "spec";
}

}  // namespace

int check_command(Options& options) {
  std::vector<std::string> files;
  options.add("files", "FILE", files, "The files to check");
  Invocation invocation(options);

  if (files.empty()) {
    throw InputError("name at least one file to check");
  }
  int status = 0;
  for (const std::string& file : files) {
    try {
      invocation.print(printable(file) + ": a valid " + check_file(file, invocation) + "\n");
    } catch (const InputError& error) {
      std::cerr << "hgl: error: " << error.what() << '\n';
      status = 2;
    }
  }
  return status;
}

}  // namespace hgl::cli
