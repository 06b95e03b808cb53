// Ranks many scores among a sorted list of others.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace hgl {

/// Bisecting a long list waits on the caches, so an even grid narrows each search to a few values.
class RankIndex {
 public:
  /// `sorted` is not empty, and outlives the index.
  explicit RankIndex(const std::vector<double>& sorted)
      : sorted_(sorted),
        last_cell_(static_cast<double>(sorted.size())),
        starts_(sorted.size() + 2) {
    // The extremes share the outer cells, so that they cannot stretch the grid.
    const std::size_t extremes = sorted.size() / 1000;
    lowest_ = sorted[extremes];
    cells_a_unit_ = last_cell_ / (sorted[sorted.size() - 1 - extremes] - lowest_);
    for (const double value : sorted) {
      ++starts_[cell_of(value) + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  /// Calls visit(score, how many of the sorted values are lower) for each score, in order.
  template <class Visit>
  void count_lower(const std::vector<double>& scores, const Visit& visit) const {
    // Each step is taken for many scores, so that none waits for the memory of another.
    constexpr std::size_t together = 64;
    std::array<std::size_t, together> below{};
    std::array<std::size_t, together> lengths{};
    for (std::size_t first = 0; first < scores.size(); first += together) {
      const std::size_t used = std::min(together, scores.size() - first);
      for (std::size_t s = 0; s < used; ++s) {
        const std::size_t cell = cell_of(scores[first + s]);
        below[s] = starts_[cell];
        lengths[s] = starts_[cell + 1] - starts_[cell];
        __builtin_prefetch(sorted_.data() + below[s]);
      }
      for (std::size_t s = 0; s < used; ++s) {
        for (std::size_t length = lengths[s]; length > 0; length /= 2) {
          const bool is_lower = sorted_[below[s] + length / 2] < scores[first + s];
          below[s] += static_cast<std::size_t>(is_lower) * (length - length / 2);
        }
      }
      for (std::size_t s = 0; s < used; ++s) {
        visit(scores[first + s], below[s]);
      }
    }
  }

 private:
  /// Never falls as the value rises, also if the grid has no width or no end.
  std::size_t cell_of(double value) const {
    const double place = (value - lowest_) * cells_a_unit_;
    return static_cast<std::size_t>(std::min(place > 0 ? place : 0, last_cell_));
  }

  const std::vector<double>& sorted_;
  double last_cell_;
  double lowest_ = 0;
  double cells_a_unit_ = 0;
  std::vector<std::size_t> starts_;
};

}  // namespace hgl
