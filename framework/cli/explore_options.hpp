// What `cluster`, `embed` and `suggest` share: a spec that may be left out, and data that need no
// labels.
#pragma once

#include <hgl/explore.hpp>

#include "cli/invocation.hpp"
#include "data/run/run.hpp"
#include "data/splits.hpp"
#include "support/system/outputs.hpp"

namespace hgl::cli {

inline Outputs outputs_of(const Value& spec, const DataOptions& data,
                          const Invocation& invocation) {
  const Path data_dir = invocation.load_options().data_dir;
  Outputs outputs;
  outputs.protect(spec, data_dir);
  outputs.protect(data.description(data_dir), data_dir);
  return outputs;
}

class ExploreOptions {
 public:
  void declare(Options& options) {
    options.add("spec", "SPEC", spec_,
                "Whose terms give the graph (default: the data's edges, and its rows' neighbours)");
    data_.declare(options);
    options.add("--set", "KEY=VALUE", changes_, "Change a key of the spec, such as params.k=20");
  }

  Spec load_spec(Invocation& invocation) const {
    return invocation.load_spec(
        spec_.empty() ? (installed_spec_dir() / "explore.yaml").string() : spec_, changes_);
  }

  Dataset load_data(Invocation& invocation) const {
    return invocation.load_data(data_, any_data(invocation));
  }

  Outputs outputs(const Spec& spec, const Invocation& invocation) const {
    return outputs_of(spec.tree(), data_, invocation);
  }

  static LoadOptions any_data(const Invocation& invocation) {
    LoadOptions options = invocation.load_options();
    options.labels_optional = true;
    return options;
  }

 private:
  std::string spec_;
  DataOptions data_;
  std::vector<std::string> changes_;
};

/// With the labels that a run would see, if there are any.
inline Task training_task(const Dataset& dataset, const Invocation& invocation) {
  const Context& context = invocation.context();
  const bool has_labels = !dataset.truth.is_empty() && !dataset.truth.is_zero();
  return prepare_task(dataset, has_labels ? choose_split(dataset, 0, context.seed()) : Split(),
                      invocation.registry(), context);
}

}  // namespace hgl::cli
