#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <hgl/task.hpp>

#include "support/system/memory.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"
#include "task/task_fingerprint.hpp"

namespace hgl {
namespace {

std::size_t position_of(const std::string& name, const std::vector<std::string>& names,
                        const std::string& what, const Location& where) {
  auto found = std::ranges::find(names, name);
  // Names from files have their accents composed, and those in a spec may not.
  found = found != names.end() ? found : std::ranges::find(names, composed(name));
  if (found == names.end()) {
    throw InputError(where, fmt::format("the data has no {} {}; {}", what, in_quotes(name),
                                        suggest(name, names)));
  }
  return static_cast<std::size_t>(found - names.begin());
}

/// Calls visit(dimension, value) for the non-zero values of one joined instance.
template <class Visit>
void for_each_joined(const std::vector<View>& views, const arma::vec& fill, std::size_t instance,
                     Visit&& visit) {
  std::size_t offset = 0;
  for (const View& view : views) {
    const double scale = std::sqrt(view.weight);
    const auto emit = [&](std::size_t dimension, double value) {
      if (scale * value != 0) {
        visit(offset + dimension, scale * value);
      }
    };
    if (view.has(instance)) {
      view.features.for_each(instance, emit);
    } else {
      for (std::size_t dimension = 0; dimension < view.features.dimensions(); ++dimension) {
        emit(dimension, fill(offset + dimension));
      }
    }
    offset += view.features.dimensions();
  }
}

/// With no copy of its own labels, which can be large.
Task relabelled(const Task& task, arma::mat labels) {
  return {task.views,      std::move(labels), task.label_names,      task.multiclass,
          task.hyperedges, task.graphs,       task.groups,           task.attached,
          task.continuous, task.label_views,  task.label_hyperedges, task.label_graphs};
}

Fingerprint fingerprint_of(const EdgeSet& edges) {
  static_assert(sizeof(Edge) == 2 * sizeof(Index) + sizeof(double), "padding would be hashed");
  Fingerprint hash;
  hash.add(static_cast<int>(edges.expansion()));
  hash.add_bytes(edges.edges().data(), edges.edges().size() * sizeof(Edge));
  for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
    hash.add_bytes(edges.members(e).data(), edges.members(e).size_bytes()).add(edges.weight(e));
    if (const std::span shares = edges.member_weights(e); !shares.empty()) {
      hash.add_bytes(shares.data(), shares.size_bytes());
    }
    if (const std::span roles = edges.roles(e); !roles.empty()) {
      hash.add_bytes(roles.data(), roles.size_bytes());
    }
  }
  for (std::size_t edge = 0; edges.is_directed() && edge < edges.edges().size(); ++edge) {
    hash.add(edges.is_arc(edge));
  }
  return hash;
}

}  // namespace

bool View::has(std::size_t instance) const {
  return !std::binary_search(missing.begin(), missing.end(), instance);
}

std::vector<Index> View::present() const {
  std::vector<Index> instances;
  for (Index i = 0; i < features.instances(); ++i) {
    if (has(i)) {
      instances.push_back(i);
    }
  }
  return instances;
}

TargetKind Task::kind() const {
  if (continuous) {
    return TargetKind::values;
  }
  return multiclass ? TargetKind::classes : TargetKind::labels;
}

Task Task::with_labels(arma::mat others, const Context& context) const {
  if (has_seen_labels(*this)) {
    return origin->remake(std::move(others), context);
  }
  return relabelled(*this, std::move(others));
}

Task Task::without_labels() const {
  return relabelled(*this, arma::mat(arma::size(labels), arma::fill::value(targets().unknown())));
}

Task Task::transposed() const {
  Task turned{label_views, labels.t(), {},         false, label_hyperedges, label_graphs,
              {},          {},         continuous, views, hyperedges,       graphs};
  if (turned.views.empty()) {
    turned.views.push_back({"all", Features(arma::mat(0, labels.n_rows))});
  }
  return turned;
}

std::size_t Task::view_index(const std::string& name, const Location& where) const {
  std::vector<std::string> names(views.size());
  std::ranges::transform(views, names.begin(), &View::name);
  return position_of(name, names, "view", where);
}

std::size_t Task::label_index(const std::string& name, const Location& where) const {
  return position_of(name, label_names, "label", where);
}

Fingerprint Task::fingerprint() const { return fingerprint_without_labels(*this).add(labels); }

Task Task::select(std::span<const Index> rows) const {
  Task part = relabelled(*this, columns_of(labels, rows));
  part.views.clear();
  part.groups.clear();
  for (const View& view : views) {
    View& kept = part.views.emplace_back(
        View{view.name, view.features.select(rows), {}, view.weight, view.is_similarity});
    for (Index i = 0; i < rows.size(); ++i) {
      if (!view.has(rows[i])) {
        kept.missing.push_back(i);
      }
    }
  }
  for (NamedEdgeSets* sets : {&part.hyperedges, &part.graphs}) {
    for (auto& [name, edges] : *sets) {
      edges = std::make_shared<const EdgeSet>(edges->among(rows));
    }
  }
  for (const auto& [name, edges] : attached) {
    std::vector<Index> nodes(rows.begin(), rows.end());
    for (std::size_t node = instances(), end = edges->least_nodes(); node < end; ++node) {
      nodes.push_back(static_cast<Index>(node));
    }
    part.attached[name] = std::make_shared<const EdgeSet>(edges->among(nodes));
  }
  for (std::size_t i = 0; i < rows.size() && !groups.empty(); ++i) {
    part.groups.push_back(groups[rows[i]]);
  }
  return part;
}

Fingerprint fingerprint_without_labels(const Task& task) {
  Fingerprint hash("task");
  hash.add(task.labels.n_rows).add(task.labels.n_cols).add(task.multiclass);
  for (const View& view : task.views) {
    hash.add(view.name).add(view.features.fingerprint()).add(view.weight);
    hash.add_bytes(view.missing.data(), view.missing.size() * sizeof(Index));
    if (view.is_similarity) {
      hash.add("similarity");
    }
  }
  for (const std::string& name : task.label_names) {
    hash.add(name);
  }
  for (const NamedEdgeSets* sets : {&task.hyperedges, &task.graphs}) {
    hash.add(sets->size());
    for (const auto& [name, edges] : *sets) {
      hash.add(name).add(fingerprint_of(*edges));
    }
  }
  for (const auto& [name, edges] : task.attached) {
    hash.add(name).add(fingerprint_of(*edges));
  }
  // Stored studies know their data by this hash, so what a task lacks must not enter it.
  if (task.continuous) {
    hash.add("values");
  }
  if (task.label_views.size() + task.label_hyperedges.size() + task.label_graphs.size() > 0) {
    hash.add(fingerprint_without_labels({.views = task.label_views,
                                         .hyperedges = task.label_hyperedges,
                                         .graphs = task.label_graphs}));
  }
  if (!task.groups.empty()) {
    hash.add_bytes(task.groups.data(), task.groups.size() * sizeof(Index));
  }
  return hash;
}

arma::vec view_means(const std::vector<View>& views) {
  std::vector<double> means;
  for (const View& view : views) {
    // Missing instances are zero columns, so they only dilute the mean.
    const auto all = static_cast<double>(view.features.instances());
    const double dilution = all / std::max(1.0, all - static_cast<double>(view.missing.size()));
    for (const double mean : view.features.mean()) {
      means.push_back(mean * dilution);
    }
  }
  return {means};
}

Features join_views(const std::vector<View>& views, const arma::vec& fill) {
  if (views.size() == 1 && views[0].missing.empty() && views[0].weight == 1) {
    return views[0].features;
  }
  const std::size_t instances = views.at(0).features.instances();
  std::size_t dimensions = 0;
  for (const View& view : views) {
    dimensions += view.features.dimensions();
  }
  arma::uvec starts(instances + 1, arma::fill::zeros);
  for (std::size_t i = 0; i < instances; ++i) {
    starts[i + 1] = starts[i];
    for_each_joined(views, fill, i, [&](std::size_t, double) { ++starts[i + 1]; });
  }
  const double cells = static_cast<double>(dimensions) * static_cast<double>(instances);
  const auto stored = static_cast<double>(starts.back());
  const bool is_sparse = stored < cells / 8;
  require_memory((is_sparse ? 4 * stored : cells) * sizeof(double), "joining the views");
  if (!is_sparse) {
    arma::mat joined(dimensions, instances, arma::fill::zeros);
    for (std::size_t i = 0; i < instances; ++i) {
      for_each_joined(views, fill, i,
                      [&](std::size_t d, double value) { joined.at(d, i) = value; });
    }
    return Features(std::move(joined));
  }
  arma::uvec rows(starts.back(), arma::fill::none);
  arma::vec values(starts.back(), arma::fill::none);
  for (std::size_t i = 0, at = 0; i < instances; ++i) {
    for_each_joined(views, fill, i, [&](std::size_t d, double value) {
      rows[at] = d;
      values[at++] = value;
    });
  }
  return Features(arma::sp_mat(rows, starts, values, dimensions, instances));
}

}  // namespace hgl
