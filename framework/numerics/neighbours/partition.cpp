#include "numerics/neighbours/partition.hpp"

#include <algorithm>
#include <numeric>

#include "numerics/neighbours/panel.hpp"
#include "numerics/neighbours/shortlists.hpp"

namespace hgl::search {
namespace {

/// A stretch of the order.
struct Branch {
  std::size_t begin;
  std::size_t size;
};

/// For each member, the number of its nearest pivot.
std::vector<std::uint8_t> nearest_pivots(const Points& points, std::span<const Index> members,
                                         const Points& pivots, const Context& context) {
  std::vector<std::uint8_t> nearest(members.size());
  const std::vector<Index> all_pivots = first_numbers(pivots.size());
  context.parallel_blocks(members.size(), 8192, [&](std::size_t begin, std::size_t end) {
    Panel panel({pivots, nullptr});
    panel.load(all_pivots);
    panel.find_nearest(points, part_of(members, begin, end - begin), &nearest[begin]);
  });
  return nearest;
}

/// A step of k-means: each pivot moves to the mean of itself and the sampled points nearest to it.
void centre_pivots(const Points& points, std::span<const Index> sample, Points& pivots,
                   const Context& context) {
  const std::vector<std::uint8_t> nearest = nearest_pivots(points, sample, pivots, context);
  std::vector<float> counts(pivots.size(), 1);
  for (std::size_t s = 0; s < sample.size(); ++s) {
    float* sum = pivots[nearest[s]];
    std::transform(sum, sum + points.stride(), points[sample[s]], sum, std::plus<>());
    ++counts[nearest[s]];
  }
  for (std::size_t pivot = 0; pivot < pivots.size(); ++pivot) {
    std::for_each_n(pivots[pivot], points.stride(), [&](float& sum) { sum /= counts[pivot]; });
    pivots.seal(pivot);
  }
}

/// Random members, moved towards the centres of clusters so that fewer of those are cut.
Points choose_pivots(const Points& points, std::span<const Index> members, std::size_t ways,
                     std::minstd_rand& random, const Context& context) {
  const auto draw = [&](std::size_t count) {
    std::vector<Index> drawn(count);
    std::generate(drawn.begin(), drawn.end(), [&] { return members[random() % members.size()]; });
    return drawn;
  };
  Points pivots = points.select(draw(ways), context);
  const std::vector<Index> sample = draw(std::min<std::size_t>(members.size() / 8, 2048));
  for (int step = 0; step < 3; ++step) {
    centre_pivots(points, sample, pivots, context);
  }
  return pivots;
}

/// Sorts the members by their nearest pivot, and returns how many each pivot got.
std::vector<std::size_t> split(const Points& points, std::span<Index> members, std::size_t ways,
                               std::uint64_t seed, const Context& context) {
  std::minstd_rand random(seed);
  const Points pivots = choose_pivots(points, members, ways, random, context);
  std::vector<std::uint8_t> nearest = nearest_pivots(points, members, pivots, context);
  const auto tally = [&] {
    std::vector<std::size_t> sizes(ways);
    for (const std::uint8_t pivot : nearest) {
      ++sizes[pivot];
    }
    return sizes;
  };
  std::vector<std::size_t> sizes = tally();
  const auto largest = std::max_element(sizes.begin(), sizes.end());
  if (*largest > members.size() - members.size() / 32) {
    // Copies, or points all equally far apart, which no pivot divides: deal them out.
    for (std::uint8_t& pivot : nearest) {
      pivot = pivot == largest - sizes.begin() ? random() % ways : pivot;
    }
    sizes = tally();
  }
  std::vector<std::size_t> next(ways);
  std::exclusive_scan(sizes.begin(), sizes.end(), next.begin(), std::size_t{0});
  const std::vector<Index> unsorted(members.begin(), members.end());
  for (std::size_t at = 0; at < unsorted.size(); ++at) {
    members[next[nearest[at]]++] = unsorted[at];
  }
  return sizes;
}

/// Joins each leaf that is too small to the one after it.
std::vector<std::size_t> group_starts(std::vector<std::size_t> leaf_starts, std::size_t least,
                                      std::size_t count) {
  std::sort(leaf_starts.begin(), leaf_starts.end());
  std::vector<std::size_t> starts{0};
  for (const std::size_t start : leaf_starts) {
    if (start >= starts.back() + least && start + least <= count) {
      starts.push_back(start);
    }
  }
  starts.push_back(count);
  return starts;
}

}  // namespace

Acquaintance::Acquaintance(std::size_t points) : groups_(points) {
  for (Index point = 0; point < points; ++point) {
    // Counting down from the top gives each point a group of its own.
    groups_[point].low = groups_[point].high = Groups::Four{} + ~point;
  }
}

void Acquaintance::record(const Partition& partition, std::size_t group, std::size_t tree) {
  for (const Index point : partition.group(group)) {
    (tree % 8 < 4 ? groups_[point].low : groups_[point].high)[tree % 4] = group;
  }
}

Partition partition(const Points& points, std::size_t least, std::size_t most, std::size_t tree,
                    const Context& context) {
  std::mt19937_64 random = context.random("neighbour tree", tree);
  std::vector<Index> order = first_numbers(points.size());
  std::vector<std::size_t> leaf_starts;
  std::vector<Branch> level{{0, points.size()}};
  while (!level.empty()) {
    std::vector<std::uint64_t> seeds(level.size());
    std::generate(seeds.begin(), seeds.end(), std::ref(random));
    std::vector<std::vector<std::size_t>> sizes(level.size());
    const auto split_branch = [&](std::size_t b) {
      const std::size_t ways = std::min(Panel::width, 1 + divide_up(3 * level[b].size, 2 * most));
      sizes[b] = split(points, std::span(order).subspan(level[b].begin, level[b].size), ways,
                       seeds[b], context);
    };
    if (level.size() == 1) {
      split_branch(0);
    } else {
      context.parallel_for(level.size(), split_branch);
    }
    std::vector<Branch> next;
    for (std::size_t b = 0; b < level.size(); ++b) {
      std::size_t begin = level[b].begin;
      for (const std::size_t size : sizes[b]) {
        if (size > most) {
          next.push_back({begin, size});
        } else {
          leaf_starts.push_back(begin);
        }
        begin += size;
      }
    }
    level = std::move(next);
  }
  return {std::move(order), group_starts(std::move(leaf_starts), least, points.size())};
}

}  // namespace hgl::search
