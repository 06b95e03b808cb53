// The inner loop of dense searches: the gaps between sixteen points and many others.
#pragma once

#include <array>
#include <span>

#include "numerics/neighbours/points.hpp"

namespace hgl::search {

/// Points, each with the gap under which a pair is of interest to it.
struct Side {
  const Points& points;
  /// One for each of the points; null if they take no interest.
  const float* limits;
};

struct Hit {
  Index row;
  Index column;
  float gap;
};

/// A few columns, transposed so that one vector holds a dimension of them all.
class Panel {
 public:
  static constexpr std::size_t width = 16;

  explicit Panel(const Side& columns);

  /// Takes up to `width` columns, which must outlive their use.
  void load(std::span<const Index> columns);

  /// Calls visit(hit) for each pair of a row and a column whose gap is under either's limit, each
  /// column's rows in order. The visitor may lower limits, and may still see pairs over them.
  template <class Visit>
  void scan(const Side& side, std::span<const Index> rows, const Visit& visit) {
    for (std::size_t first = 0; first < rows.size(); first += rows_a_step) {
      const std::size_t found =
          find_hits(side, rows.subspan(first, std::min(rows_a_step, rows.size() - first)));
      for (std::size_t hit = 0; hit < found; ++hit) {
        visit(hits_[hit]);
      }
    }
  }

  /// Writes, for each row, the place of its nearest column.
  void find_nearest(const Points& points, std::span<const Index> rows, std::uint8_t* nearest) const;

 private:
  static constexpr std::size_t rows_a_step = 48;

  std::size_t find_hits(const Side& side, std::span<const Index> rows);

  Side side_;
  std::span<const Index> columns_;
  Buffer<float> values_;
  std::array<float, width> offsets_{};
  std::array<float, width> limits_{};
  std::array<Hit, rows_a_step * width> hits_;
};

inline constexpr std::size_t gaps_at_once = 4;
/// Writes the gap from one point to each of some others. `gaps` has room for gaps_at_once more.
void measure_gaps(const Points& points, std::size_t point, std::span<const Index> others,
                  float* gaps);

}  // namespace hgl::search
