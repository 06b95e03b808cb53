// For each point, the few others with the least gaps so far.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <hgl/sampling.hpp>
#include <span>
#include <vector>

#include "numerics/neighbours/points.hpp"

namespace hgl::search {

/// Threads may work on different points at once.
class Shortlists {
 public:
  Shortlists(std::size_t points, std::size_t length);

  std::size_t size() const { return limits_.size(); }
  std::size_t length() const { return length_; }
  /// For each point, a gap that nothing left off its list is under. Endless until the list is full.
  const float* limits() const { return limits_.data(); }
  /// The list, least gap first, once it is full.
  Index member(std::size_t point, std::size_t rank) const {
    return static_cast<Index>(entries_[point * length_ + rank]);
  }

  /// A pair that is offered again with the same gap is ignored.
  void offer(Index point, Index other, float gap) {
    gap = gap > 0 ? gap : 0;
    if (gap >= limits_[point]) {
      return;
    }
    const Entry entry = Entry{std::bit_cast<std::uint32_t>(gap)} << 32 | other;
    Entry* list = entries_.data() + point * length_;
    // Counted without branches, as most offers turn out to be repeats.
    std::size_t at = 0;
    for (std::size_t rank = 0; rank < length_; ++rank) {
      at += list[rank] < entry ? 1 : 0;
    }
    if (list[at] == entry) {
      return;
    }
    std::copy_backward(list + at, list + length_ - 1, list + length_);
    list[at] = entry;
    limits_[point] = std::bit_cast<float>(static_cast<std::uint32_t>(list[length_ - 1] >> 32));
  }

  /// Offers each pair within a group to both its ends.
  void join(const Points& points, std::span<const Index> group);
  /// The same for the pairs between two groups that share no point.
  void join(const Points& points, std::span<const Index> rows, std::span<const Index> columns);

 private:
  /// A gap above a point's number, so that entries sort as integers.
  using Entry = std::uint64_t;

  std::size_t length_;
  Buffer<Entry> entries_;
  std::vector<float> limits_;
};

/// The part of a list that starts at `first` and holds up to `most` items.
inline std::span<const Index> part_of(std::span<const Index> list, std::size_t first,
                                      std::size_t most) {
  return list.subspan(first, std::min(most, list.size() - first));
}

}  // namespace hgl::search
