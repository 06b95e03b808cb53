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

void EdgeSet::add_hyperedge(std::span<const Index> members, double weight) {
  const auto added = members_.insert(members_.end(), members.begin(), members.end());
  std::sort(added, members_.end());
  members_.erase(std::unique(added, members_.end()), members_.end());
  starts_.push_back(members_.size());
  weights_.push_back(weight);
  if (!member_weights_.empty()) {
    member_weights_.resize(members_.size(), 1);
  }
}

void EdgeSet::add_weighted_hyperedge(std::span<const Index> members,
                                     std::span<const double> member_weights, double weight) {
  if (!member_weights.empty() && member_weights.size() != members.size()) {
    throw std::logic_error("add_weighted_hyperedge: give one weight for each member");
  }
  const std::size_t start = members_.size();
  add_hyperedge(members, weight);
  if (std::ranges::all_of(member_weights, [](double share) { return share == 1; })) {
    return;
  }
  member_weights_.resize(members_.size(), 1);
  const std::span sorted = std::span(members_).subspan(start);
  std::vector<bool> is_set(sorted.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    const auto place = std::ranges::lower_bound(sorted, members[i]) - sorted.begin();
    double& kept = member_weights_[start + place];
    kept = is_set[place] ? std::max(kept, member_weights[i]) : member_weights[i];
    is_set[place] = true;
  }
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
  return std::ranges::all_of(edges_, is_sound, &Edge::weight) &&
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
  for (const Edge& edge : edges_) {
    if (const auto a = place_of(edge.a), b = place_of(edge.b); a && b) {
      kept.add_edge(*a, *b, edge.weight);
    }
  }
  for (std::size_t e = 0; e < hyperedge_count(); ++e) {
    for (std::size_t at = starts_[e]; at < starts_[e + 1]; ++at) {
      if (const auto place = place_of(members_[at])) {
        kept.members_.push_back(*place);
        if (!member_weights_.empty()) {
          kept.member_weights_.push_back(member_weights_[at]);
        }
      }
    }
    kept.starts_.push_back(kept.members_.size());
  }
  kept.weights_ = weights_;
  return kept;
}

std::size_t EdgeSet::bytes() const {
  return edges_.size() * sizeof(Edge) + members_.size() * sizeof(Index) +
         member_weights_.size() * sizeof(double) +
         weights_.size() * (sizeof(double) + sizeof(std::size_t));
}

}  // namespace hgl
