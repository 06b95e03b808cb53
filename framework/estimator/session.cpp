#include <fmt/format.h>

#include <hgl/learn.hpp>

#include "core/yaml.hpp"
#include "run/run.hpp"

namespace hgl {
namespace {

void check_view(const View& view, std::size_t instances) {
  const Features& features = view.features;
  if (features.instances() != instances) {
    throw InputError(
        fmt::format("hgl::learn: the view '{}' has {} instances and the labels have "
                    "{}; each instance is a column",
                    view.name, features.instances(), instances));
  }
  if (!(features.is_sparse() ? features.sparse().is_finite() : features.dense().is_finite())) {
    throw InputError(fmt::format("hgl::learn: the view '{}' holds NaN or infinity", view.name));
  }
  const std::vector<Index>& missing = view.missing;
  if (std::ranges::adjacent_find(missing, std::greater_equal()) != missing.end() ||
      (!missing.empty() && missing.back() >= instances) || !(view.weight >= 0)) {
    throw InputError(
        fmt::format("hgl::learn: the view '{}' needs a weight of 0 or more, and its "
                    "missing instances in rising order and in range",
                    view.name));
  }
}

/// The readers make these checks for files.
Task checked(Task task) {
  if (std::ranges::any_of(task.labels, [](double y) { return y != 0 && std::abs(y) != 1; })) {
    throw InputError("hgl::learn: each label must be +1, -1, or 0 for unknown");
  }
  if (task.views.empty()) {
    task.views.push_back({"all", Features(arma::mat(0, task.instances()))});
  }
  for (const View& view : task.views) {
    check_view(view, task.instances());
  }
  for (const Index row : task.views.front().missing) {
    if (std::ranges::none_of(task.views, [&](const View& view) { return view.has(row); })) {
      throw InputError(fmt::format("hgl::learn: instance {} has no view at all", row));
    }
  }
  if (task.label_names.empty()) {
    for (std::size_t label = 0; label < task.labels.n_rows; ++label) {
      task.label_names.push_back(std::to_string(label));
    }
  }
  if (task.label_names.size() != task.labels.n_rows) {
    throw InputError(fmt::format("hgl::learn: {} label names for {} labels",
                                 task.label_names.size(), task.labels.n_rows));
  }
  return task;
}

}  // namespace

Learned learn(const std::string& spec, const Task& task, const LearnOptions& options) {
  const Registry registry(
      {{options.plugin_dirs.begin(), options.plugin_dirs.end()}, options.allow_code});
  const Spec parsed(parse_yaml(spec, "spec"), registry);
  parsed.check();
  const Context context(options.seed.value_or(parsed.seed().value_or(0)), options.threads);
  Outcome outcome = run_task(parsed, checked(task), {}, context);
  return {std::move(outcome.scores.values),
          std::move(outcome.predictions),
          std::move(outcome.scores.unreached),
          outcome.convergence,
          context.warnings(),
          to_yaml(outcome.spec)};
}

}  // namespace hgl
