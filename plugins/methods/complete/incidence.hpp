// Edges as lists in both directions, and sums over the few nodes that a set can reach.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::methods {

/// Simple edges count as hyperedges of two. Roles, members' weights and negative edges are left
/// out.
class Incidence {
 public:
  Incidence(const EdgeSet& edges, std::size_t nodes);

  std::size_t nodes() const { return degrees_.size(); }
  std::size_t edges() const { return weights_.size(); }
  std::span<const Index> members(Index edge) const {
    return {members_.data() + member_starts_[edge], members_.data() + member_starts_[edge + 1]};
  }
  std::span<const Index> edges_of(Index node) const {
    return {edges_.data() + edge_starts_[node], edges_.data() + edge_starts_[node + 1]};
  }
  double weight(Index edge) const { return weights_[edge]; }
  double degree(Index node) const { return degrees_[node]; }
  /// The share of a step through the edge that each other member gets.
  double share(Index edge) const { return 1 / static_cast<double>(members(edge).size() - 1); }
  std::size_t bytes() const { return 8 * (members_.size() + 2 * edges() + 2 * nodes()); }

 private:
  std::vector<std::size_t> member_starts_{0};
  std::vector<std::size_t> edge_starts_;
  std::vector<Index> members_;
  std::vector<Index> edges_;
  std::vector<double> weights_;
  std::vector<double> degrees_;
};

/// Sums by number, which cost only what is added. Each thread keeps its few arrays for the next.
class Tally {
 public:
  explicit Tally(std::size_t size);
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  ~Tally();

  void add(Index at, double amount) {
    if (places_[at] == 0) {
      sums_.push_back({at, 0});
      places_[at] = static_cast<Index>(sums_.size());
    }
    sums_[places_[at] - 1].score += amount;
  }
  double operator[](Index at) const { return places_[at] == 0 ? 0 : sums_[places_[at] - 1].score; }
  /// In the order of their first addition.
  const Candidates& sums() const { return sums_; }

 private:
  std::vector<Index> places_;
  Candidates sums_;
};

/// The `count` highest, in any order.
Candidates strongest(Candidates all, std::size_t count);

/// A method that answers from the edges of some sources alone.
class OnIncidence : public SetMethod {
 public:
  static Parameter edges_parameter();
  explicit OnIncidence(const Settings& settings);

  std::unique_ptr<const Completer> completer(const Task& task, const Context& context) const final;
  virtual Candidates near(const Incidence& incidence, const Set& set,
                          std::span<const Index> pool) const = 0;

 private:
  std::vector<std::shared_ptr<const EdgeSource>> sources_;
};

}  // namespace hgl::methods
