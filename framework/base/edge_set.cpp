#include <algorithm>
#include <hgl/edge_set.hpp>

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
}

std::span<const Index> EdgeSet::members(std::size_t hyperedge) const {
  return {members_.data() + starts_[hyperedge], members_.data() + starts_[hyperedge + 1]};
}

std::size_t EdgeSet::bytes() const {
  return edges_.size() * sizeof(Edge) + members_.size() * sizeof(Index) +
         weights_.size() * (sizeof(double) + sizeof(std::size_t));
}

}  // namespace hgl
