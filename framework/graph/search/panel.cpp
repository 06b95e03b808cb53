#include "graph/search/panel.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace hgl::search {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();

float limit_of(const Side& side, Index point) {
  return side.limits != nullptr ? side.limits[point] : -endless;
}

}  // namespace

Panel::Panel(const Side& columns) : side_(columns), values_(columns.points.stride() * width) {}

void Panel::load(std::span<const Index> columns) {
  columns_ = columns;
  const Points& points = side_.points;
  std::array<const float*, width> from{};
  for (std::size_t lane = 0; lane < width; ++lane) {
    // Spare lanes get an endless gap, which is under no limit.
    const bool used = lane < columns.size();
    from[lane] = points[columns[used ? lane : 0]];
    offsets_[lane] = used ? points.offset(columns[lane]) : endless;
  }
  for (std::size_t dimension = 0; dimension < points.dimensions(); ++dimension) {
    for (std::size_t lane = 0; lane < width; ++lane) {
      values_[dimension * width + lane] = from[lane][dimension];
    }
  }
}

std::size_t Panel::find_hits(const Side& side, std::span<const Index> rows) {
  for (std::size_t lane = 0; lane < columns_.size(); ++lane) {
    limits_[lane] = limit_of(side_, columns_[lane]);
  }
#ifdef __x86_64__
  if (use_avx2()) {
    return find_hits_with_avx2(side, rows);
  }
#endif
  return find_hits_portably(side, rows);
}

std::size_t Panel::find_hits_portably(const Side& side, std::span<const Index> rows) {
  using Quad [[gnu::vector_size(16), gnu::may_alias]] = float;
  constexpr std::size_t quads = width / 4;
  const auto* panel = reinterpret_cast<const Quad*>(values_.data());
  std::size_t found = 0;
  for (const Index row : rows) {
    const float* values = side.points[row];
    Quad products[quads] = {};
    for (std::size_t dimension = 0; dimension < side.points.dimensions(); ++dimension) {
      for (std::size_t quad = 0; quad < quads; ++quad) {
        products[quad] += values[dimension] * panel[dimension * quads + quad];
      }
    }
    const float limit = limit_of(side, row);
    for (std::size_t lane = 0; lane < columns_.size(); ++lane) {
      const float gap = side.points.offset(row) + offsets_[lane] - products[lane / 4][lane % 4];
      if (gap < std::max(limit, limits_[lane])) {
        hits_[found++] = {row, columns_[lane], gap};
      }
    }
  }
  return found;
}

#ifdef __x86_64__
// Six rows by two vectors of columns keep twelve sums in registers and both FMA units busy.
[[gnu::target("avx2,fma")]] std::size_t Panel::find_hits_with_avx2(const Side& side,
                                                                   std::span<const Index> rows) {
  constexpr std::size_t height = 6;
  const std::size_t dimensions = side.points.dimensions();
  const float* panel = values_.data();
  std::size_t found = 0;
  for (std::size_t first = 0; first < rows.size(); first += height) {
    const std::size_t count = std::min(height, rows.size() - first);
    const float* values[height];
    float limits[height];
    __m256 low[height];
    __m256 high[height];
#pragma GCC unroll 6
    for (std::size_t r = 0; r < height; ++r) {
      const Index row = rows[first + std::min(r, count - 1)];
      values[r] = side.points[row];
      limits[r] = limit_of(side, row);
      const __m256 offset = _mm256_set1_ps(side.points.offset(row));
      low[r] = _mm256_add_ps(offset, _mm256_loadu_ps(offsets_.data()));
      high[r] = _mm256_add_ps(offset, _mm256_loadu_ps(offsets_.data() + 8));
    }
    for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
      const __m256 left = _mm256_load_ps(panel + dimension * width);
      const __m256 right = _mm256_load_ps(panel + dimension * width + 8);
#pragma GCC unroll 6
      for (std::size_t r = 0; r < height; ++r) {
        const __m256 value = _mm256_set1_ps(values[r][dimension]);
        low[r] = _mm256_fnmadd_ps(value, left, low[r]);
        high[r] = _mm256_fnmadd_ps(value, right, high[r]);
      }
    }
#pragma GCC unroll 6
    for (std::size_t r = 0; r < height; ++r) {
      const __m256 limit = _mm256_set1_ps(limits[r]);
      const __m256 low_hits =
          _mm256_cmp_ps(low[r], _mm256_max_ps(limit, _mm256_loadu_ps(limits_.data())), _CMP_LT_OQ);
      const __m256 high_hits = _mm256_cmp_ps(
          high[r], _mm256_max_ps(limit, _mm256_loadu_ps(limits_.data() + 8)), _CMP_LT_OQ);
      if (_mm256_movemask_ps(_mm256_or_ps(low_hits, high_hits)) == 0 || r >= count) {
        continue;
      }
      float gaps[width];
      _mm256_storeu_ps(gaps, low[r]);
      _mm256_storeu_ps(gaps + 8, high[r]);
      unsigned lanes = _mm256_movemask_ps(low_hits) | _mm256_movemask_ps(high_hits) << 8;
      for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        hits_[found++] = {rows[first + r], columns_[lane], gaps[lane]};
      }
    }
  }
  return found;
}
#endif

}  // namespace hgl::search
