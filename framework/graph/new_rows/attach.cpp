// How an edge source joins new rows to stored ones, unless it has a way of its own.
#include <hgl/edge_source.hpp>

#include "component/guard.hpp"
#include "task/member_weights.hpp"

namespace hgl {
namespace {

struct WeightedMembers {
  std::vector<Index> rows;
  std::vector<double> weights;

  void add(std::size_t row, double weight) {
    rows.push_back(static_cast<Index>(row));
    weights.push_back(weight);
  }
};

State state_of_sets(const NamedEdgeSets& sets) {
  State state;
  for (const auto& [name, edges] : sets) {
    state.put(name, *edges);
  }
  return state;
}

/// The stored sets with all that the new rows bring to them. The new rows come last.
NamedEdgeSets extended_sets(const State& sets, std::size_t stored, const Task& fresh) {
  const auto brought = [](const NamedEdgeSets& given, const std::string& name) {
    return given.contains(name) ? given.at(name) : std::make_shared<const EdgeSet>();
  };
  const auto place = [&](Index node) {
    return static_cast<Index>(node < fresh.instances() ? stored + node : node - fresh.instances());
  };
  NamedEdgeSets extended;
  for (const auto& [name, item] : sets.items()) {
    const EdgeSet kept = sets.edges(name, stored);
    const auto joining = brought(fresh.hyperedges, name);
    const auto others = brought(fresh.attached, name);
    EdgeSet all(kept.edges());
    for (const Edge& edge : others->edges()) {
      all.add_edge(place(edge.a), place(edge.b), edge.weight);
    }
    for (std::size_t e = 0; e < kept.hyperedge_count(); ++e) {
      WeightedMembers members;
      for_each_member(kept, e, [&](Index row, double weight) { members.add(row, weight); });
      if (e < joining->hyperedge_count()) {
        for_each_member(*joining, e, [&](Index row, double w) { members.add(place(row), w); });
      }
      all.add_weighted_hyperedge(members.rows, members.weights, kept.weight(e));
    }
    for (std::size_t e = 0; e < others->hyperedge_count(); ++e) {
      WeightedMembers members;
      for_each_member(*others, e, [&](Index row, double w) { members.add(place(row), w); });
      all.add_weighted_hyperedge(members.rows, members.weights, others->weight(e));
    }
    extended[name] = std::make_shared<const EdgeSet>(std::move(all));
  }
  return extended;
}

Task stored_then_fresh(const State& state, Task stored, const Task& fresh) {
  const std::size_t count = stored.instances();
  for (std::size_t view = 0; view < stored.views.size(); ++view) {
    Features& features = stored.views[view].features;
    const Features& more = fresh.views[view].features;
    features = features.is_sparse() && more.is_sparse()
                   ? Features(arma::sp_mat(arma::join_rows(features.sparse(), more.sparse())))
                   : Features(arma::mat(arma::join_rows(features.to_dense(), more.to_dense())));
    for (const Index row : fresh.views[view].missing) {
      stored.views[view].missing.push_back(static_cast<Index>(count + row));
    }
  }
  stored.labels.insert_cols(count, fresh.labels);
  stored.hyperedges = extended_sets(state.nested("given hyperedges"), count, fresh);
  stored.graphs = extended_sets(state.nested("given graphs"), count, fresh);
  return stored;
}

}  // namespace

void JoinedHyperedges::add(const EdgeSet& edges, std::size_t first, std::size_t count) {
  const auto is_new = [&](Index node) { return node >= first && node < first + count; };
  const auto row_of = [&](Index node) {
    return static_cast<Index>(is_new(node) ? node - first : node - (node < first ? 0 : count));
  };
  for (const auto& [a, b, weight] : edges.edges()) {
    if (is_new(a) != is_new(b)) {
      links.push_back({row_of(is_new(a) ? a : b), row_of(is_new(a) ? b : a), weight});
    }
  }
  for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
    WeightedMembers old;
    WeightedMembers young;
    for_each_member(edges, e, [&](Index node, double weight) {
      (is_new(node) ? young : old).add(row_of(node), weight);
    });
    stored.add_weighted_hyperedge(old.rows, old.weights, edges.weight(e));
    fresh.add_weighted_hyperedge(young.rows, young.weights);
  }
}

State EdgeSource::remember(const Task& task, std::size_t /*view*/,
                           const Context& /*context*/) const {
  return can_connect() ? State()
                       : State()
                             .put("given hyperedges", state_of_sets(task.hyperedges))
                             .put("given graphs", state_of_sets(task.graphs));
}

std::optional<JoinedHyperedges> EdgeSource::join(const State& state, const Task& stored,
                                                 const Task& fresh, std::size_t view,
                                                 const Context& context) const {
  if (can_connect()) {
    return JoinedHyperedges{EdgeSet(), EdgeSet(), connect(state, stored, fresh, view, context)};
  }
  const EdgeSet edges = build(stored_then_fresh(state, stored, fresh), view, context);
  JoinedHyperedges joined{EdgeSet(edges.expansion()), EdgeSet()};
  joined.add(edges, stored.instances(), fresh.instances());
  return joined;
}

std::vector<Edge> EdgeSource::connect(const State& /*state*/, const Task& /*stored*/,
                                      const Task& /*fresh*/, std::size_t /*view*/,
                                      const Context& /*context*/) const {
  throw ComponentFault(type(), "does not define connect() or join()");
}

}  // namespace hgl
