#include <hgl/sampling.hpp>
#include <hgl/toolkit/pairs.hpp>

#include "component/view_stages.hpp"

namespace hgl {

bool describes_labels(const Task& task) {
  return !task.label_views.empty() || !task.label_hyperedges.empty() || !task.label_graphs.empty();
}

void drop_label_descriptions(Task& task) {
  task.label_views.clear();
  task.label_hyperedges.clear();
  task.label_graphs.clear();
}

Task select_labels(Task task, std::span<const Index> labels) {
  Task part = select_to_fit({.views = task.label_views,
                             .labels = arma::mat(1, task.labels.n_rows),
                             .hyperedges = task.label_hyperedges,
                             .graphs = task.label_graphs},
                            labels);
  task.label_views = std::move(part.views);
  task.label_hyperedges = std::move(part.hyperedges);
  task.label_graphs = std::move(part.graphs);
  arma::uvec places(labels.size());
  std::ranges::copy(labels, places.begin());
  task.labels = task.labels.rows(places).eval();
  std::vector<std::string> names;
  for (std::size_t at = 0; at < labels.size() && !task.label_names.empty(); ++at) {
    names.push_back(task.label_names[labels[at]]);
  }
  task.label_names = std::move(names);
  return task;
}

arma::mat profiles_of(const Task& task) {
  arma::mat profiles = task.labels;
  profiles.replace(task.continuous ? arma::datum::nan : -1, 0);
  return profiles;
}

Task label_task(const Task& task, Transforms transforms, const Context& context) {
  return transform_stage({std::move(transforms)})->fit(task.transposed(), false, context).task;
}

Task select_to_fit(const Task& task, std::span<const Index> rows) {
  Task part = task.select(rows);
  for (View& view : part.views) {
    if (view.is_similarity) {
      view.features = similarities_to(view.features, rows);
    }
  }
  return part;
}

Features similarities_to(const Features& similarities, std::span<const Index> rows) {
  const auto turned = [](const Features& x) {
    return x.is_sparse() ? Features(arma::sp_mat(x.sparse().t()))
                         : Features(arma::mat(x.dense().t()));
  };
  std::vector<Index> kept(rows.begin(), rows.end());
  std::erase_if(kept, [&](Index row) { return row >= similarities.dimensions(); });
  return kept == first_numbers(similarities.dimensions())
             ? similarities
             : turned(turned(similarities).select(kept));
}

double definite_shift(const arma::mat& similarities) {
  const double top = similarities.empty() ? 0 : arma::abs(similarities).max();
  const auto suffices = [&](double shift) {
    arma::mat shifted = similarities;
    shifted.diag() += shift;
    return arma::chol(shifted, shifted);
  };
  if (top == 0 || suffices(1e-9 * top)) {
    return 0;
  }
  double shift = 0.002 * top;
  while (!suffices(shift)) {
    shift *= 2;
  }
  return shift;
}

EdgeSet edges_of_all_views(const EdgeSource& source, const Task& task, const Context& context) {
  if (!source.per_view()) {
    return source.build(task, 0, context);
  }
  double total = 0;
  for (const View& view : task.views) {
    total += view.weight;
  }
  EdgeSet all;
  for (std::size_t view = 0; view < task.views.size(); ++view) {
    EdgeSet own = source.build(task, view, context);
    own.scale(task.views[view].weight / total);
    if (all.edges().empty() && all.hyperedge_count() == 0) {
      all = std::move(own);
    } else {
      all.add(own);
    }
  }
  return all;
}

}  // namespace hgl
