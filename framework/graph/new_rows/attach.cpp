// How an edge source joins new rows to stored ones, unless it has a way of its own.
#include <hgl/edge_source.hpp>
#include <hgl/toolkit/stored_task.hpp>

#include "component/guard.hpp"

namespace hgl {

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
    const auto side = [&](bool of_new) {
      return edges.members_of(e, [&](Index node) {
        return is_new(node) == of_new ? std::optional(row_of(node)) : std::nullopt;
      });
    };
    stored.add_members(side(false), edges.weight(e));
    fresh.add_members(side(true));
  }
}

State EdgeSource::remember(const Task& task, std::size_t /*view*/,
                           const Context& /*context*/) const {
  return can_connect() ? State() : remember_given_edges(task);
}

std::optional<JoinedHyperedges> EdgeSource::join(const State& state, const Task& stored,
                                                 const Task& fresh, std::size_t view,
                                                 const Context& context) const {
  if (can_connect()) {
    return JoinedHyperedges{EdgeSet(), EdgeSet(), connect(state, stored, fresh, view, context)};
  }
  const EdgeSet edges = build(with_new_rows(stored, state, fresh), view, context);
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
