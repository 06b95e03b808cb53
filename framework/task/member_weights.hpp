// Reading the weights of a hyperedge's members, whether or not its set has any.
#pragma once

#include <hgl/edge_set.hpp>
#include <numeric>

namespace hgl {

/// Calls visit(node, its weight) for each member.
template <class Visit>
void for_each_member(const EdgeSet& edges, std::size_t hyperedge, Visit&& visit) {
  const auto members = edges.members(hyperedge);
  const auto weights = edges.member_weights(hyperedge);
  for (std::size_t at = 0; at < members.size(); ++at) {
    visit(members[at], weights.empty() ? 1.0 : weights[at]);
  }
}

/// δ(e), the sum of the members' weights.
inline double hyperedge_size(const EdgeSet& edges, std::size_t hyperedge) {
  const auto weights = edges.member_weights(hyperedge);
  return weights.empty() ? static_cast<double>(edges.members(hyperedge).size())
                         : std::accumulate(weights.begin(), weights.end(), 0.0);
}

/// What a hyperedge of weight 1 adds to the degree of a member of weight 1.
inline double degree_share(const EdgeSet& edges, std::size_t hyperedge) {
  return edges.expansion() == Expansion::clique ? hyperedge_size(edges, hyperedge) : 1;
}

/// Calls visit(new member, its weight in the affinity) for each new member of a joined hyperedge.
/// Its affinity to a stored member is that weight times the stored member's own.
template <class Visit>
void for_each_newcomer(const EdgeSet& stored, const EdgeSet& fresh, std::size_t hyperedge,
                       Visit&& visit) {
  const double size = hyperedge_size(stored, hyperedge);
  for_each_member(fresh, hyperedge, [&](Index row, double weight) {
    if (weight > 0 && size > 0) {
      const double divisor = stored.expansion() == Expansion::zhou ? size + weight : 1;
      visit(row, stored.weight(hyperedge) * (weight / divisor));
    }
  });
}

}  // namespace hgl
