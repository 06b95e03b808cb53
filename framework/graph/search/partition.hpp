// Random partitions of points into groups that lie close together.
#pragma once

#include <span>
#include <vector>

#include "graph/search/points.hpp"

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

/// The leaves of a tree in which each point follows the nearest of a few random pivots. Groups hold
/// from `least` to about `most` points, and depend only on the context's seed and the tree's
/// number.
Partition partition(const Points& points, std::size_t least, std::size_t most, std::size_t tree,
                    const Context& context);

}  // namespace hgl::search
