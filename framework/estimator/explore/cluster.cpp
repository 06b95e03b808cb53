// Spectral clustering (Ng, Jordan and Weiss 2001) of the large components of a graph.
#include <hgl/explore.hpp>
#include <hgl/kmeans.hpp>
#include <hgl/sampling.hpp>

#include "estimator/explore/instance_graph.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using RowLists = std::vector<std::vector<Index>>;

constexpr std::size_t max_proposed = 20;
/// What a component's size is judged by while the count is open.
constexpr std::size_t usual_count = 10;
/// What a graph for each view must gain in separation(), as the joined views are mostly better.
constexpr double clearly_better = 0.1;

/// How many components, largest first, are worth a cluster: a stray row or pair costs nothing to
/// cut off, so it would take one from the rest.
std::size_t large_components(const RowLists& components, std::size_t rows,
                             std::optional<std::size_t> count) {
  const auto size = [](const std::vector<Index>& list) { return static_cast<double>(list.size()); };
  const auto all = static_cast<double>(rows);
  if (components.size() == count && size(components.back()) >= std::max(2.0, all / 100)) {
    return components.size();
  }
  const double mean_cluster = all / static_cast<double>(count.value_or(usual_count));
  const double least = std::max(2.0, std::min(size(components.front()) / 10, mean_cluster / 4));
  std::size_t large = 0;
  std::size_t held = 0;
  // The clusters asked for need as many rows.
  while (large < components.size() &&
         (size(components[large]) >= least || held < count.value_or(1))) {
    held += components[large++].size();
  }
  return large;
}

/// The count after which the roots of the eigenvalues jump most. Roots, since on data that fill a
/// line the eigenvalues themselves part ever more. A jump counts by the share of pairs of rows that
/// the clusters would part, or cutting one corner off would mostly win. `values` starts with one 0
/// a component.
std::size_t proposed_count(const arma::vec& values, const RowLists& components, std::size_t rows) {
  double parted_by_components = 1;
  for (const std::vector<Index>& component : components) {
    parted_by_components -=
        std::pow(static_cast<double>(component.size()) / static_cast<double>(rows), 2);
  }
  std::size_t best = components.size();
  double widest = 0;
  for (std::size_t count = components.size(); count < values.n_elem; ++count) {
    const double parted =
        count == components.size() ? parted_by_components : 1 - 1 / static_cast<double>(count);
    const double jump = std::sqrt(values[count]) - std::sqrt(values[count - 1]);
    // A jump from almost 0 counts up to sevenfold, as those clusters are as good as apart.
    const double rise = jump > 0 ? jump / std::sqrt(values[count]) : 0;
    const double gap = parted * jump * (1 + 6 * rise * rise * rise);
    if (gap > widest + 1e-6) {
      widest = gap;
      best = count;
    }
  }
  return best;
}

/// Which eigenvector comes last is chance when the next ones have almost its eigenvalue, so a few
/// more take part.
std::size_t vectors_for(std::size_t count) {
  return count + std::min<std::size_t>((count + 1) / 2, 8);
}

/// One column a node, at unit length. A further eigenvector counts by how close its eigenvalue is
/// to that of number `count`.
arma::mat spectral_points(const NullSpace& null, const Eigenpairs& pairs, std::size_t count) {
  const std::size_t beyond =
      std::min(vectors_for(count) - null.groups, std::size_t{pairs.values.n_elem});
  const double last = pairs.values[count - null.groups - 1];
  arma::mat points(null.groups + beyond, null.entries.n_elem, arma::fill::zeros);
  for (std::size_t node = 0; node < points.n_cols; ++node) {
    points(null.group[node], node) = null.entries[node];
  }
  for (std::size_t at = 0; at < beyond; ++at) {
    const double weight = pairs.values[at] > last ? last / pairs.values[at] : 1;
    points.row(null.groups + at) = weight * pairs.vectors.col(at).t();
  }
  return arma::normalise(points);
}

RowLists nodes_by_cluster(const std::vector<Index>& of_node, std::size_t count) {
  RowLists lists(count);
  for (Index node = 0; node < of_node.size(); ++node) {
    lists[of_node[node]].push_back(node);
  }
  return lists;
}

/// k-means may put a group that lies far from every centre in a cluster that it has no edge to.
/// Each such piece moves to the cluster that it is tied to most.
void move_loose_pieces(const explore::InstanceGraph& graph, std::size_t count,
                       std::vector<Index>& of_node, const Context& context) {
  RowLists loose;
  arma::mat in_core(count, graph.nodes, arma::fill::zeros);
  for (const std::vector<Index>& nodes : nodes_by_cluster(of_node, count)) {
    explore::InstanceGraph inside{nodes.size()};
    for (const auto& [edges, weight] : graph.parts) {
      inside.parts.push_back({std::make_shared<EdgeSet>(edges->among(nodes)), weight});
    }
    bool is_core = true;
    for (std::vector<Index>& piece : explore::components_by_size(inside)) {
      for (Index& node : piece) {
        node = nodes[node];
        in_core(of_node[node], node) = is_core ? 1 : 0;
      }
      if (!std::exchange(is_core, false)) {
        loose.push_back(std::move(piece));
      }
    }
  }
  if (loose.empty()) {
    return;
  }
  // Outside the cores, x (D − W) is −x W.
  const arma::mat ties =
      -Laplacian(graph.nodes, graph.parts, Normalization::unnormalized).apply(in_core, context);
  for (const std::vector<Index>& piece : loose) {
    const arma::vec sums = arma::sum(columns_of(ties, piece), 1);
    for (const Index node : piece) {
      of_node[node] = sums.max() > 0 ? static_cast<Index>(sums.index_max()) : of_node[node];
    }
  }
}

/// Divides the rows of some components into `count` clusters, or into as many as the spectrum
/// proposes.
RowLists divide(const explore::InstanceGraph& whole, const RowLists& components,
                std::optional<std::size_t> count, arma::vec& eigenvalues, const Context& context) {
  std::vector<Index> rows;
  for (const std::vector<Index>& component : components) {
    rows.insert(rows.end(), component.begin(), component.end());
  }
  std::ranges::sort(rows);
  const explore::InstanceGraph graph = explore::split_graph(whole, {rows}).front();
  const Eigenproblem laplacian =
      laplacian_eigenproblem(graph.nodes, graph.parts, Normalization::normalized);
  const std::size_t zeros = laplacian.null.groups;
  // A cluster of one row is no finding.
  const std::size_t most = std::max(zeros, std::min(max_proposed, graph.nodes / 2));

  context.progress("eigenvectors", 0, 0);
  const Eigenpairs pairs =
      explore::leading_pairs(laplacian, (count ? vectors_for(*count) : most + 1) - zeros, context);
  eigenvalues = arma::join_cols(arma::vec(zeros, arma::fill::zeros), pairs.values);
  const std::size_t wanted = count ? *count : proposed_count(eigenvalues, components, rows.size());
  if (wanted <= zeros) {
    return components;
  }

  context.progress("k-means", 0, 0);
  const std::size_t runs =
      std::clamp<std::size_t>(200'000'000 / (rows.size() * wanted * wanted), 2, 20);
  KMeans found = kmeans(Features(spectral_points(laplacian.null, pairs, wanted)), wanted,
                        context.random("cluster"), {.runs = runs}, context);
  move_loose_pieces(graph, wanted, found.of_instance, context);
  RowLists clusters = nodes_by_cluster(found.of_instance, wanted);
  for (std::vector<Index>& nodes : clusters) {
    std::ranges::transform(nodes, nodes.begin(), [&](Index node) { return rows[node]; });
  }
  std::erase(clusters, std::vector<Index>());
  std::ranges::sort(clusters, [](const std::vector<Index>& a, const std::vector<Index>& b) {
    return std::pair(b.size(), a.front()) < std::pair(a.size(), b.front());
  });
  return clusters;
}

Clustering cluster_graph(const Spec& spec, Task task, std::optional<std::size_t> count,
                         const Context& context) {
  const std::size_t rows = task.instances();
  const SerialBlas serial;
  const explore::InstanceGraph graph = explore::instance_graph(spec, std::move(task), context);
  RowLists clusters = explore::components_by_size(graph);
  Clustering result{std::vector<Index>(rows), 1, clusters.size()};
  if (count == 1U) {
    return result;
  }

  std::size_t kept = large_components(clusters, rows, count);
  const auto rows_beyond = [&](std::size_t first) {
    return std::accumulate(clusters.begin() + static_cast<std::ptrdiff_t>(first), clusters.end(),
                           std::size_t{0},
                           [](std::size_t sum, const auto& list) { return sum + list.size(); });
  };
  // The other components share the last cluster if it is free, or if they half fill one.
  result.has_rest = kept < clusters.size() && (!count || 2 * *count * rows_beyond(kept) >= rows);
  result.has_rest = result.has_rest || (count && kept > *count);
  const std::size_t own = count.value_or(rows) - (count && result.has_rest ? 1 : 0);
  kept = std::min(kept, own);
  const std::size_t others = clusters.size() - kept;
  const std::size_t other_rows = rows_beyond(kept);
  clusters.resize(kept);
  if (kept < (count ? own : max_proposed)) {
    clusters = divide(graph, clusters, count ? std::optional(own) : std::nullopt,
                      result.eigenvalues, context);
  }

  result.count = clusters.size() + (result.has_rest ? 1 : 0);
  std::ranges::fill(result.of_instance, static_cast<Index>(result.has_rest ? clusters.size() : 0));
  for (Index number = 0; number < clusters.size(); ++number) {
    for (const Index row : clusters[number]) {
      result.of_instance[row] = number;
    }
  }
  if (others > 0) {
    context.note("no edge joins " + counted(other_rows, "row") + " in " +
                 counted(others, "smaller component") + " to the others; they " +
                 (result.has_rest ? "share cluster " + std::to_string(clusters.size())
                                  : "are put in cluster 0, the largest"));
  }
  if (result.count < count) {
    context.warn("the edges tell only " + counted(result.count, "cluster") + " apart");
  }
  return result;
}

/// How far the clusters stand apart, from 0 to 1: the relative jump of the eigenvalues after them.
double separation(const Clustering& clustering) {
  const std::size_t count = clustering.count - (clustering.has_rest ? 1 : 0);
  const arma::vec& values = clustering.eigenvalues;
  if (count < 2) {
    return 0;
  }
  // No eigenvalues are needed where the components are the clusters.
  return count < values.n_elem && values[count] > 0 ? 1 - values[count - 1] / values[count] : 1;
}

/// Whether the spec joins the views only because the shipped spec `explore` does.
bool joins_by_default(const Spec& spec) {
  const Value& method = spec.tree().at("method");
  const Value* join = method.is_map() ? method.find("join") : nullptr;
  return join != nullptr &&
         join->location().file ==
             explore_spec(spec.registry()).tree().at("method").at("join").location().file;
}

/// A row with no view could borrow no neighbours.
bool has_views_to_part(const Task& task) {
  return task.views.size() > 1 && std::ranges::all_of(task.views[0].missing, [&](Index row) {
           return std::ranges::any_of(task.views, [&](const View& view) { return view.has(row); });
         });
}

}  // namespace

Clustering cluster(const Spec& spec, Task task, std::optional<std::size_t> count,
                   const Context& context) {
  const std::size_t rows = task.instances();
  if (rows == 0 || count == 0U || count > rows) {
    throw InputError("the count of clusters must be from 1 to that of the rows, " +
                     std::to_string(rows) + ", not " + std::to_string(count.value_or(0)));
  }
  if (!has_views_to_part(task) || !joins_by_default(spec)) {
    return cluster_graph(spec, std::move(task), count, context);
  }
  // Joining blurs views that each show the clusters, but vary apart within them.
  const Context joining = context.fork(context.seed());
  const Context parting = context.fork(context.seed());
  const Clustering joined = cluster_graph(spec, task, count, joining);
  const Clustering apart = cluster_graph(spec.with("method.join", false), task, count, parting);
  const bool parts = separation(apart) > separation(joined) + clearly_better;
  if (parts) {
    context.note(
        "a graph for each view parts the rows more clearly than one of the joined views; "
        "--set method.join=true joins them");
  }
  const Context& chosen = parts ? parting : joining;
  std::ranges::for_each(chosen.warnings(), [&](const auto& text) { context.warn(text); });
  std::ranges::for_each(chosen.notes(), [&](const auto& text) { context.note(text); });
  return parts ? apart : joined;
}

}  // namespace hgl
