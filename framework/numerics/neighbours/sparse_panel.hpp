// The inner loop of the approximate sparse search: the cosines between 32 points and many others.
#pragma once

#include <array>

#include "numerics/neighbours/shortlists.hpp"

namespace hgl::search {

/// Sparse features in a new order, each as a length and a direction in 16-bit numbers. The inner
/// loop waits on the cache, and cosines to about four digits are enough to choose candidates.
class SparsePoints {
 public:
  struct Entry {
    Index dimension;
    std::int16_t value;
  };

  /// Point i is instance order[i], times `scale`.
  SparsePoints(const Features& features, std::span<const Index> order, double scale,
               const Context& context);

  std::size_t size() const { return lengths_.size(); }
  std::span<const Entry> operator[](std::size_t point) const {
    return {entries_.data() + starts_[point], entries_.data() + starts_[point + 1]};
  }
  float length(std::size_t point) const { return lengths_[point]; }

 private:
  std::vector<std::size_t> starts_;
  Buffer<Entry> entries_;
  std::vector<float> lengths_;
};

/// A few points, as a dense table over only the dimensions that they use.
class SparsePanel {
 public:
  static constexpr std::size_t width = 32;
  /// A cosine for each loaded point, in units of 2⁻¹⁴.
  struct alignas(64) Line : std::array<std::int16_t, width> {};

  explicit SparsePanel(std::size_t dimensions) : line_of_(dimensions) {}

  /// Takes up to `width` of the points.
  void load(const SparsePoints& points, std::span<const Index> chosen);
  /// Writes a line for each point in [begin, end).
  void compare(const SparsePoints& points, std::size_t begin, std::size_t end, Line* cosines) const;
  /// Offers the points in [begin, end) to each of the queries, which it loads. Their gap is half
  /// their squared distance.
  void offer(const SparsePoints& points, std::span<const Index> queries, std::size_t begin,
             std::size_t end, Shortlists& lists);

 private:
  /// For each dimension, its line of the table. Line 0 is all zeros.
  std::vector<Index> line_of_;
  std::vector<Index> used_;
  std::vector<Line> table_;
};

}  // namespace hgl::search
