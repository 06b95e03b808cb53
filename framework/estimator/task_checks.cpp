#include <fmt/format.h>

#include "component/view_stages.hpp"
#include "estimator/steps.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

void mend_view(View& view, std::size_t instances) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("the view {} {}", in_quotes(view.name), cause));
  };
  if (view.features.instances() != instances) {
    refuse(fmt::format("has {} instances and the labels have {}; each instance is a column",
                       view.features.instances(), instances));
  }
  const std::vector<Index>& missing = view.missing;
  if (std::ranges::adjacent_find(missing, std::greater_equal()) != missing.end() ||
      (!missing.empty() && missing.back() >= instances) || !(view.weight >= 0) ||
      std::isinf(view.weight)) {
    refuse("needs a weight of 0 or more, and its missing instances in rising order and in range");
  }
  bool has_leftovers = false;
  for (const Index row : missing) {
    view.features.for_each(row, [&](std::size_t, double) { has_leftovers = true; });
  }
  if (has_leftovers) {
    view.features = with_missing_rows(view.features.select(view.present()), view);
  }
  if (!view.features.is_finite()) {
    refuse("holds NaN or infinity");
  }
}

void check_edge_sets(const NamedEdgeSets& hyperedges, const NamedEdgeSets& graphs,
                     std::size_t nodes) {
  for (const NamedEdgeSets* sets : {&hyperedges, &graphs}) {
    for (const auto& [name, edges] : *sets) {
      if (!edges || edges->least_nodes() > nodes || !edges->has_sound_weights()) {
        throw InputError(fmt::format(
            "the edges {} need nodes below {} and finite weights, of 0 or more in hyperedges",
            in_quotes(name), nodes));
      }
    }
  }
}

}  // namespace

void require_square_similarities(const std::vector<View>& views) {
  for (const View& view : views) {
    if (view.is_similarity && view.features.dimensions() != view.features.instances()) {
      throw InputError(fmt::format("the view {} holds similarities, but is {} × {} and not square",
                                   in_quotes(view.name), view.features.instances(),
                                   view.features.dimensions()));
    }
  }
}

Task checked_task(Task task) {
  if (task.continuous && (task.multiclass || task.labels.has_inf())) {
    throw InputError("each value must be finite, or NaN for unknown, and values are no classes");
  }
  if (!task.continuous &&
      std::ranges::any_of(task.labels, [](double y) { return y != 0 && std::abs(y) != 1; })) {
    throw InputError("each label must be +1, -1, or 0 for unknown");
  }
  for (const Index row : task.multiclass ? task.labelled() : std::vector<Index>()) {
    if (task.labels.col(row).max() > 0) {
      task.labels.col(row).replace(0, -1);  // A row of one class has no other.
    }
  }
  if (task.views.empty()) {
    task.views.push_back({"all", Features(arma::mat(0, task.instances()))});
  }
  for (View& view : task.views) {
    mend_view(view, task.instances());
  }
  if (std::ranges::all_of(task.views, [](const View& view) { return view.weight == 0; })) {
    throw InputError("at least one view needs a weight above 0");
  }
  check_edge_sets(task.hyperedges, task.graphs, task.instances());
  for (View& view : task.label_views) {
    mend_view(view, task.labels.n_rows);
  }
  require_square_similarities(task.label_views);
  check_edge_sets(task.label_hyperedges, task.label_graphs, task.labels.n_rows);
  if (!task.groups.empty() && task.groups.size() != task.instances()) {
    throw InputError(fmt::format("{} groups for {} instances; give each instance its group",
                                 task.groups.size(), task.instances()));
  }
  if (task.label_names.empty()) {
    for (std::size_t label = 0; label < task.labels.n_rows; ++label) {
      task.label_names.push_back(std::to_string(label));
    }
  }
  if (task.label_names.size() != task.labels.n_rows) {
    throw InputError(
        fmt::format("{} label names for {} labels", task.label_names.size(), task.labels.n_rows));
  }
  return task;
}

}  // namespace hgl
