#include "cli/invocation.hpp"

#include <iostream>

#include "support/system/timing.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::cli {
namespace {

/// Errors about a value from the command line should name the option, and no line.
Value located_at(const Value& value, const Location& where) {
  Value moved = value;
  if (value.is_list()) {
    std::vector<Value> items = value.items();
    for (Value& item : items) {
      item = located_at(item, where);
    }
    moved = Value::list(std::move(items));
  } else if (value.is_map()) {
    for (const auto& [key, entry] : value.entries()) {
      moved.set(key, located_at(entry, where));
    }
  }
  return moved.locate(where);
}

SessionOptions session_options(const CommonOptions& options) {
  constexpr std::size_t max_threads = 1024;
  if (options.threads && (*options.threads == 0 || *options.threads > max_threads)) {
    throw InputError("--threads must be from 1 to " + std::to_string(max_threads));
  }
  return {options.threads.value_or(0), options.plugin_dirs, options.allow_code,
          options.quiet ? Context::Progress() : draw_progress};
}

CommonOptions parse_options(Options& options) {
  CommonOptions common;
  options.add("--threads", "N", common.threads, "Threads to use (default: every core)");
  options.add("--seed", "N", common.seed, "Seed of all random choices (default: the spec's, or 0)");
  options.flag("--quiet", common.quiet,
               "Show no progress or notes; warnings and errors still show");
  options.add("--data-dir", "DIR", common.data_dir,
              "Where else to look for data files (default: $HGL_DATA)");
  options.add("--plugin-dir", "DIR", common.plugin_dirs,
              "A folder of plugins to load beside the installed ones");
  options.flag("--allow-code", common.allow_code,
               "Let a spec load libraries by path and run programs");
  options.parse();
  return common;
}

}  // namespace

Invocation::Invocation(Options& options)
    : options_(parse_options(options)),
      session_(session_options(options_)),
      context_(session_.context(options_.seed.value_or(0))) {}

LoadOptions Invocation::load_options() const {
  const char* from_environment = std::getenv("HGL_DATA");
  return {options_.data_dir.empty() && from_environment != nullptr ? from_environment
                                                                   : options_.data_dir};
}

void Invocation::adopt_seed(const Spec& spec) {
  if (!options_.seed && spec.seed()) {
    context_ = session_.context(*spec.seed());
  }
}

Spec Invocation::load_spec(const std::string& name, const std::vector<std::string>& changes) {
  Spec spec = Spec::load(name, registry());
  for (const std::string& change : changes) {
    const std::size_t equals = change.find('=');
    if (equals == std::string::npos) {
      throw InputError("--set takes KEY=VALUE, such as method.alpha=0.5, not " + in_quotes(change));
    }
    const std::string key = change.substr(0, equals);
    const std::string source = "--set " + printable(key);
    spec = spec.with(key, located_at(parse_yaml(change.substr(equals + 1), source), {source}));
  }
  spec.check();
  adopt_seed(spec);
  return spec;
}

Dataset Invocation::load_data(const DataOptions& data, bool labels_optional) {
  LoadOptions options = load_options();
  options.labels_optional = labels_optional;
  const StageTimer timer(context_, "read");
  Dataset dataset = load_dataset(data.description(options.data_dir), options, context_);
  print_messages();
  return dataset;
}

Dataset Invocation::load_labelled(const DataOptions& data, bool labels_optional) {
  Dataset dataset = load_data(data, labels_optional);
  if (Task& task = dataset.task; task.continuous) {
    context_.note(
        "this command describes labels, so each value counts as one, true above its median");
    task.labels = as_labels(task);
    task.continuous = false;
    std::ranges::for_each(task.label_names, [](std::string& name) { name = "high " + name; });
  }
  return dataset;
}

Outputs Invocation::outputs(const Value& spec, const DataOptions& data) const {
  const Path data_dir = load_options().data_dir;
  Outputs outputs;
  outputs.protect(spec, data_dir);
  outputs.protect(data.description(data_dir), data_dir);
  return outputs;
}

void Invocation::print_messages() {
  clear_progress();
  const auto print_new = [&](const char* kind, const std::vector<std::string>& messages) {
    for (const std::string& message : messages) {
      if (printed_.insert(message).second) {
        std::cerr << "hgl: " << kind << ": " << message << '\n';
      }
    }
  };
  if (!options_.quiet) {
    print_new("note", context_.notes());
  }
  print_new("warning", context_.warnings());
}

void Invocation::print(const std::string& text) {
  print_messages();
  if (!(std::cout << text << std::flush)) {
    throw std::runtime_error("cannot write to standard output");
  }
}

}  // namespace hgl::cli
