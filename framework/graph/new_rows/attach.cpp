// How an edge source joins new rows to stored ones, unless it has a way of its own.
#include <deque>
#include <hgl/edge_source.hpp>
#include <hgl/toolkit/stored_task.hpp>
#include <map>

#include "component/guard.hpp"

namespace hgl {
namespace {

/// Puts hyperedges in the order of `built`, where their learned weights are, knowing each by its
/// stored members. Others follow.
JoinedHyperedges in_built_order(const EdgeSet& built, const JoinedHyperedges& found) {
  const auto members = [](const EdgeSet& set, std::size_t edge) {
    return std::vector(set.members(edge).begin(), set.members(edge).end());
  };
  std::map<std::vector<Index>, std::deque<std::size_t>> unused;
  for (std::size_t edge = 0; edge < found.stored.hyperedge_count(); ++edge) {
    unused[members(found.stored, edge)].push_back(edge);
  }
  JoinedHyperedges joined{EdgeSet(found.stored.expansion()), EdgeSet(), found.links};
  for (std::size_t edge = 0; edge < built.hyperedge_count(); ++edge) {
    joined.stored.add_members(built.members_of(edge), built.weight(edge));
    std::deque<std::size_t>& same = unused[members(built, edge)];
    if (same.empty()) {
      joined.fresh.add_hyperedge({});
    } else {
      joined.fresh.add_members(found.fresh.members_of(same.front()));
      same.pop_front();
    }
  }
  for (const auto& [nodes, edges] : unused) {
    for (const std::size_t edge : edges) {
      if (!nodes.empty()) {
        joined.stored.add_members(found.stored.members_of(edge), found.stored.weight(edge));
        joined.fresh.add_members(found.fresh.members_of(edge));
      }
    }
  }
  return joined;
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
  // Models of format 2 keep none of the data's own edges.
  const State given = state.has("given graphs") ? state : remember_given_edges(stored);
  const EdgeSet edges = build(with_new_rows(stored, given, fresh), view, context);
  JoinedHyperedges joined{EdgeSet(edges.expansion()), EdgeSet()};
  joined.add(edges, stored.instances(), fresh.instances());
  if (edges.hyperedge_count() == 0) {
    return joined;
  }
  if (state.has("hyperedges")) {  // Those keep what a source in Python built.
    return in_built_order(state.edges("hyperedges", stored.instances()), joined);
  }
  Task none = fresh.select({});
  none.attached.clear();
  return in_built_order(build(with_new_rows(stored, given, none), view, context), joined);
}

std::vector<Edge> EdgeSource::connect(const State& /*state*/, const Task& /*stored*/,
                                      const Task& /*fresh*/, std::size_t /*view*/,
                                      const Context& /*context*/) const {
  throw ComponentFault(type(), "does not define connect() or join()");
}

}  // namespace hgl
