// Random partitions of points into groups that lie close together.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "numerics/neighbours/points.hpp"

namespace hgl::search {

struct Partition {
  /// Every point once, group after group. Groups that lie close tend to follow each other.
  std::vector<Index> order;
  /// Where each group starts in the order, and where the last one ends.
  std::vector<std::size_t> starts;

  std::size_t groups() const { return starts.size() - 1; }
  std::span<const Index> group(std::size_t number) const {
    return std::span(order).subspan(starts[number], starts[number + 1] - starts[number]);
  }
};

/// Which points have shared a group, in the latest few partitions.
class Acquaintance {
 public:
  explicit Acquaintance(std::size_t points);

  void record(const Partition& partition, std::size_t group, std::size_t tree);

  void prefetch(std::size_t point) const { __builtin_prefetch(&groups_[point]); }
  bool have_met(std::size_t a, std::size_t b) const {
    const auto same = (groups_[a].low == groups_[b].low) | (groups_[a].high == groups_[b].high);
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(same);
    return (halves[0] | halves[1]) != 0;
  }

 private:
  struct alignas(32) Groups {
    using Four [[gnu::vector_size(16)]] = Index;
    Four low;
    Four high;
  };

  Buffer<Groups> groups_;
};

/// The leaves of a tree in which each point follows the nearest of a few random pivots. Groups hold
/// from `least` to about `most` points, and depend only on the context's seed and the tree's
/// number.
Partition partition(const Points& points, std::size_t least, std::size_t most, std::size_t tree,
                    const Context& context);

}  // namespace hgl::search
