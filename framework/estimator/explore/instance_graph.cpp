#include "estimator/explore/instance_graph.hpp"

#include <hgl/explore.hpp>
#include <hgl/graph_method.hpp>
#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>

#include "estimator/steps.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// The spec's terms on the instance axis, each taken as quadratic.
Assembly assemble_instances(const Spec& spec, Task task, const Context& context) {
  const std::shared_ptr<const Method> method = spec.plan().method;
  const GraphMethod* graph_method = graph_method_of(*method);
  if (graph_method == nullptr) {
    throw InputError(spec.tree().at("method").location(),
                     "the method " + in_quotes(method->type()) +
                         " has no terms to take edges from; leave the spec out, or use one that "
                         "has terms, such as l2f or composed");
  }
  std::vector<BoundTerm> terms;
  for (const BoundTerm& term : graph_method->terms()) {
    if (term.axis == Axis::instances) {
      terms.push_back(term);
      terms.back().penalty = nullptr;
    }
  }
  const SerialBlas serial;
  return assemble(terms, staged_task(*method, checked_task(std::move(task)), context), 0, context);
}

/// Over the nodes that have edges; 0 if none has.
double mean_degree(std::size_t nodes, const std::vector<WeightedEdges>& parts) {
  const arma::vec degree = arma::nonzeros(degrees(nodes, parts));
  return degree.is_empty() ? 0 : arma::mean(degree);
}

}  // namespace

Spec explore_spec(const Registry& registry) {
  // By its path, or a file called `explore` in the working folder would take its place.
  return Spec::load((installed_spec_dir() / "explore.yaml").string(), registry);
}

Laplacian instance_laplacian(const Spec& spec, Task task, const Context& context) {
  const std::size_t nodes = task.instances();
  Laplacian sum(nodes);
  for (const BuiltTerm& built : assemble_instances(spec, std::move(task), context).terms) {
    const double share = built.term.weight / static_cast<double>(built.unions.size());
    for (const std::vector<WeightedEdges>& parts : built.unions) {
      sum = sum + laplacian_of(built.term, nodes, parts, share, context);
    }
  }
  return sum;
}

namespace explore {

InstanceGraph instance_graph(const Spec& spec, Task task, const Context& context) {
  InstanceGraph graph{task.instances()};
  for (const BuiltTerm& built : assemble_instances(spec, std::move(task), context).terms) {
    for (const std::vector<WeightedEdges>& parts : built.unions) {
      const double degree = mean_degree(graph.nodes, parts);
      if (degree == 0) {
        continue;
      }
      // A normalized term does not depend on the scale of its edges, so its share must not either.
      const double share = built.term.weight / static_cast<double>(built.unions.size()) /
                           (built.term.laplacian == Normalization::normalized ? degree : 1);
      for (const WeightedEdges& part : parts) {
        const auto same = std::ranges::find(graph.parts, part.edges, &WeightedEdges::edges);
        if (same == graph.parts.end()) {
          graph.parts.push_back({part.edges, share * part.weight});
        } else {
          same->weight += share * part.weight;
        }
      }
    }
  }
  if (graph.parts.empty() && graph.nodes > 1) {
    throw InputError(
        "the spec joins no two rows; the data needs features, hyperedges or a graph that one of "
        "its terms uses");
  }
  return graph;
}

std::vector<std::vector<Index>> components_by_size(const InstanceGraph& graph) {
  const Components components =
      connected_components({Laplacian(graph.nodes, graph.parts, Normalization::normalized)});
  std::vector<std::vector<Index>> lists(components.count);
  for (Index node = 0; node < graph.nodes; ++node) {
    lists[components.of_node[node]].push_back(node);
  }
  std::ranges::stable_sort(lists, std::greater{}, &std::vector<Index>::size);
  return lists;
}

std::vector<InstanceGraph> split_graph(const InstanceGraph& graph,
                                       const std::vector<std::vector<Index>>& lists) {
  if (lists.size() == 1 && lists.front().size() == graph.nodes) {
    return {graph};
  }
  // One pass serves all lists, where EdgeSet::among() would take one for each.
  const std::size_t none = lists.size();
  std::vector<std::size_t> list_of(graph.nodes, none);
  std::vector<Index> place(graph.nodes);
  std::vector<InstanceGraph> pieces;
  for (const std::vector<Index>& list : lists) {
    for (Index at = 0; at < list.size(); ++at) {
      list_of[list[at]] = pieces.size();
      place[list[at]] = at;
    }
    pieces.push_back({list.size()});
  }
  for (const auto& [edges, weight] : graph.parts) {
    // What belongs to no list lands in a spare set. Only what weighs 0 can span two lists.
    std::vector<EdgeSet> sets(lists.size() + 1, EdgeSet(edges->expansion()));
    for (const Edge& edge : edges->edges()) {
      if (edge.weight != 0) {
        sets[list_of[edge.a]].add_edge(place[edge.a], place[edge.b], edge.weight);
      }
    }
    for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
      const std::span<const double> given = edges->member_weights(e);
      std::vector<Index> members;
      std::vector<double> weights;
      std::size_t list = none;
      for (std::size_t at = 0; at < edges->members(e).size() && edges->weight(e) > 0; ++at) {
        if (given.empty() || given[at] > 0) {
          list = list_of[edges->members(e)[at]];
          members.push_back(place[edges->members(e)[at]]);
          weights.push_back(given.empty() ? 1 : given[at]);
        }
      }
      sets[list].add_weighted_hyperedge(members, weights, edges->weight(e));
    }
    for (std::size_t list = 0; list < lists.size(); ++list) {
      pieces[list].parts.push_back({std::make_shared<EdgeSet>(std::move(sets[list])), weight});
    }
  }
  return pieces;
}

Eigenpairs leading_pairs(const Eigenproblem& laplacian, std::size_t count, const Context& context) {
  const std::size_t nodes = laplacian.null.entries.n_elem;
  count = std::min(count, nodes - laplacian.null.dimension);
  // The Lanczos basis, its copy at a restart, and the vectors.
  if (const double bytes = 48.0 * static_cast<double>(nodes * count); bytes > 1e8) {
    require_memory(bytes, "finding " + counted(count, "eigenvector"));
  }
  Eigenpairs pairs = smallest_eigenpairs(laplacian, count, {.tolerance = 1e-5}, context);
  if (pairs.values.n_elem < count) {
    context.warn(
        "the smallest eigenvalues lie too close together to tell apart, as on a long chain of "
        "rows, so the result is rough");
    pairs = smallest_eigenpairs(laplacian, count, {.tolerance = 1e-3}, context);
  }
  if (pairs.values.n_elem < count) {
    throw std::runtime_error("the eigenvectors of the Laplacian did not converge");
  }
  return pairs;
}

}  // namespace explore
}  // namespace hgl
