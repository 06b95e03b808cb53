// Weighted edges, simple or hyper, over the nodes of one axis.
#pragma once

#include <cstddef>
#include <functional>
#include <hgl/api.hpp>
#include <optional>
#include <span>
#include <vector>

namespace hgl {

/// The three axes of the scores.
enum class Axis { instances, labels, views };

/// How hyperedges become an affinity, with incidence C, weights H and sizes Δ.
enum class Expansion {
  zhou,    ///< W = C H Δ⁻¹ Cᵀ
  clique,  ///< W = C H Cᵀ
};

struct Edge {
  Index a = 0;
  Index b = 0;
  double weight = 1;
};

/// A directed hyperedge leads from its tails to its heads. In an undirected one, all are both.
enum class Role : std::uint8_t { both, tail, head };

/// Repeated edges add up. Weights are finite, and only that of a simple edge may be negative.
/// Symmetric Laplacians pass over direction.
class HGL_API EdgeSet {
 public:
  struct Member {
    Index node = 0;
    double weight = 1;
    Role role = Role::both;
  };
  /// A node's new number, or nothing to leave it out.
  using Renumbering = std::function<std::optional<Index>(Index)>;

  explicit EdgeSet(Expansion expansion = Expansion::zhou) : expansion_(expansion) {}
  explicit EdgeSet(std::vector<Edge> edges);

  /// An edge from a node to itself is ignored.
  void add_edge(Index a, Index b, double weight = 1);
  /// An edge that leads from Edge::a to Edge::b.
  void add_arc(Index from, Index to, double weight = 1);
  /// A member listed twice counts once.
  void add_hyperedge(std::span<const Index> members, double weight = 1);
  /// With a weight for each member. One listed twice keeps its larger weight.
  void add_weighted_hyperedge(std::span<const Index> members,
                              std::span<const double> member_weights, double weight = 1);
  /// With a role too. One listed as a tail and as a head is both.
  void add_members(std::vector<Member> members, double weight = 1);
  /// All of another set. Hyperedges keep their order, even if they lose every member.
  void add(const EdgeSet& other, const Renumbering& renumbered = {});

  Expansion expansion() const { return expansion_; }
  const std::vector<Edge>& edges() const { return edges_; }
  std::size_t hyperedge_count() const { return weights_.size(); }
  /// In rising order.
  std::span<const Index> members(std::size_t hyperedge) const;
  double weight(std::size_t hyperedge) const { return weights_[hyperedge]; }
  /// In the order of members(). Empty if every member in the set weighs 1.
  std::span<const double> member_weights(std::size_t hyperedge) const;
  /// The same for their roles; empty if no hyperedge of the set is directed.
  std::span<const Role> roles(std::size_t hyperedge) const;
  /// All of that together.
  std::vector<Member> members_of(std::size_t hyperedge, const Renumbering& renumbered = {}) const;
  /// By its place in edges().
  bool is_arc(std::size_t edge) const { return edge < arcs_.size() && arcs_[edge]; }
  bool is_directed() const { return !arcs_.empty() || !roles_.empty(); }
  /// One more than its highest node.
  std::size_t least_nodes() const;
  /// Whether every weight is finite and not negative.
  bool has_sound_weights() const;
  std::size_t bytes() const;

  /// Multiplies the weight of every edge and hyperedge.
  void scale(double factor);
  void set_weight(std::size_t hyperedge, double weight) { weights_.at(hyperedge) = weight; }
  /// The edges among some nodes, given in rising order and numbered anew by their place in the
  /// list. Hyperedges keep their numbers, even if they lose every member.
  EdgeSet among(std::span<const Index> nodes) const;

 private:
  Expansion expansion_ = Expansion::zhou;
  std::vector<Edge> edges_;
  std::vector<std::size_t> starts_{0};
  std::vector<Index> members_;
  std::vector<double> weights_;
  std::vector<double> member_weights_;
  std::vector<Role> roles_;
  std::vector<bool> arcs_;
};

}  // namespace hgl
