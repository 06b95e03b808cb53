#include <algorithm>
#include <cmath>
#include <hgl/edge_set.hpp>
#include <optional>
#include <stdexcept>

namespace hgl {

EdgeSet::EdgeSet(std::vector<Edge> edges) : edges_(std::move(edges)) {
  std::erase_if(edges_, [](const Edge& edge) { return edge.a == edge.b; });
}

void EdgeSet::add_edge(Index a, Index b, double weight) {
  if (a != b) {
    edges_.push_back({a, b, weight});
  }
}

void EdgeSet::add_arc(Index from, Index to, double weight) {
  if (from != to) {
    edges_.push_back({from, to, weight});
    arcs_.resize(edges_.size());
    arcs_.back() = true;
  }
}

void EdgeSet::add_hyperedge(std::span<const Index> members, double weight) {
  const auto added = members_.insert(members_.end(), members.begin(), members.end());
  std::sort(added, members_.end());
  members_.erase(std::unique(added, members_.end()), members_.end());
  starts_.push_back(members_.size());
  weights_.push_back(weight);
  if (!member_weights_.empty()) {
    member_weights_.resize(members_.size(), 1);
  }
  if (!roles_.empty()) {
    roles_.resize(members_.size(), Role::both);
  }
}

void EdgeSet::add_weighted_hyperedge(std::span<const Index> members,
                                     std::span<const double> member_weights, double weight) {
  if (!member_weights.empty() && member_weights.size() != members.size()) {
    throw std::logic_error("add_weighted_hyperedge: give one weight for each member");
  }
  if (member_weights.empty()) {
    add_hyperedge(members, weight);
    return;
  }
  std::vector<Member> all(members.size());
  std::ranges::transform(members, member_weights, all.begin(), [](Index node, double share) {
    return Member{node, share};
  });
  add_members(std::move(all), weight);
}

void EdgeSet::add_members(std::vector<Member> members, double weight) {
  std::ranges::sort(members, {}, &Member::node);
  for (std::size_t at = 0; at < members.size(); ++at) {
    const Member& member = members[at];
    if (at + 1 < members.size() && members[at + 1].node == member.node) {
      Member& next = members[at + 1];
      next = {next.node, std::max(next.weight, member.weight),
              next.role == member.role ? next.role : Role::both};
      continue;
    }
    if (member.weight != 1 || !member_weights_.empty()) {
      member_weights_.resize(members_.size(), 1);
      member_weights_.push_back(member.weight);
    }
    if (member.role != Role::both || !roles_.empty()) {
      roles_.resize(members_.size(), Role::both);
      roles_.push_back(member.role);
    }
    members_.push_back(member.node);
  }
  starts_.push_back(members_.size());
  weights_.push_back(weight);
}

void EdgeSet::add(const EdgeSet& other, const Renumbering& renumbered) {
  for (std::size_t at = 0; at < other.edges_.size(); ++at) {
    const Edge& edge = other.edges_[at];
    const std::optional<Index> a = renumbered ? renumbered(edge.a) : edge.a;
    const std::optional<Index> b = renumbered ? renumbered(edge.b) : edge.b;
    if (a && b) {
      (this->*(other.is_arc(at) ? &EdgeSet::add_arc : &EdgeSet::add_edge))(*a, *b, edge.weight);
    }
  }
  const bool is_plain = !renumbered && other.member_weights_.empty() && other.roles_.empty();
  for (std::size_t e = 0; e < other.hyperedge_count(); ++e) {
    if (is_plain) {
      add_hyperedge(other.members(e), other.weight(e));
    } else {
      add_members(other.members_of(e, renumbered), other.weight(e));
    }
  }
}

std::vector<EdgeSet::Member> EdgeSet::members_of(std::size_t hyperedge,
                                                 const Renumbering& renumbered) const {
  std::vector<Member> all;
  all.reserve(members(hyperedge).size());
  for (std::size_t at = starts_[hyperedge]; at < starts_[hyperedge + 1]; ++at) {
    if (const std::optional<Index> node = renumbered ? renumbered(members_[at]) : members_[at]) {
      all.push_back({*node, member_weights_.empty() ? 1 : member_weights_[at],
                     roles_.empty() ? Role::both : roles_[at]});
    }
  }
  return all;
}

std::span<const Role> EdgeSet::roles(std::size_t hyperedge) const {
  if (roles_.empty()) {
    return {};
  }
  return std::span(roles_).subspan(starts_[hyperedge], members(hyperedge).size());
}

std::span<const Index> EdgeSet::members(std::size_t hyperedge) const {
  return {members_.data() + starts_[hyperedge], members_.data() + starts_[hyperedge + 1]};
}

std::span<const double> EdgeSet::member_weights(std::size_t hyperedge) const {
  if (member_weights_.empty()) {
    return {};
  }
  return std::span(member_weights_).subspan(starts_[hyperedge], members(hyperedge).size());
}

std::size_t EdgeSet::least_nodes() const {
  std::size_t count = members_.empty() ? 0 : std::ranges::max(members_) + std::size_t{1};
  for (const Edge& edge : edges_) {
    count = std::max(count, std::max(edge.a, edge.b) + std::size_t{1});
  }
  return count;
}

bool EdgeSet::has_sound_weights() const {
  const auto is_sound = [](double weight) { return std::isfinite(weight) && weight >= 0; };
  return std::ranges::all_of(edges_, [](const Edge& edge) { return std::isfinite(edge.weight); }) &&
         std::ranges::all_of(weights_, is_sound) && std::ranges::all_of(member_weights_, is_sound);
}

void EdgeSet::scale(double factor) {
  for (Edge& edge : edges_) {
    edge.weight *= factor;
  }
  for (double& weight : weights_) {
    weight *= factor;
  }
}

EdgeSet EdgeSet::among(std::span<const Index> nodes) const {
  const auto place_of = [&](Index node) -> std::optional<Index> {
    const auto found = std::ranges::lower_bound(nodes, node);
    if (found == nodes.end() || *found != node) {
      return std::nullopt;
    }
    return static_cast<Index>(found - nodes.begin());
  };
  EdgeSet kept(expansion_);
  kept.add(*this, place_of);
  return kept;
}

std::size_t EdgeSet::bytes() const {
  return edges_.size() * sizeof(Edge) + members_.size() * sizeof(Index) + roles_.size() +
         member_weights_.size() * sizeof(double) +
         weights_.size() * (sizeof(double) + sizeof(std::size_t));
}

}  // namespace hgl
