#include "numerics/neighbours/panel.hpp"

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

/// A loaded panel.
struct Columns {
  const float* values;
  const float* offsets;
  const float* limits;
  std::span<const Index> points;
};

namespace portable {

using Quad [[gnu::vector_size(16), gnu::may_alias]] = float;
using Gaps = std::array<float, Panel::width>;

Gaps gaps_of(const Columns& columns, const Points& points, Index row) {
  constexpr std::size_t quads = Panel::width / 4;
  const auto* panel = reinterpret_cast<const Quad*>(columns.values);
  const float* values = points[row];
  Quad products[quads] = {};
  for (std::size_t dimension = 0; dimension < points.dimensions(); ++dimension) {
    for (std::size_t quad = 0; quad < quads; ++quad) {
      products[quad] += values[dimension] * panel[dimension * quads + quad];
    }
  }
  Gaps gaps;
  for (std::size_t lane = 0; lane < Panel::width; ++lane) {
    gaps[lane] = points.offset(row) + columns.offsets[lane] - products[lane / 4][lane % 4];
  }
  return gaps;
}

Hit* find_hits(const Columns& columns, const Side& side, std::span<const Index> rows, Hit* hits) {
  for (const Index row : rows) {
    const Gaps gaps = gaps_of(columns, side.points, row);
    const float limit = limit_of(side, row);
    for (std::size_t lane = 0; lane < columns.points.size(); ++lane) {
      if (gaps[lane] < std::max(limit, columns.limits[lane])) {
        *hits++ = {row, columns.points[lane], gaps[lane]};
      }
    }
  }
  return hits;
}

void find_nearest(const Columns& columns, const Points& points, std::span<const Index> rows,
                  std::uint8_t* nearest) {
  for (const Index row : rows) {
    const Gaps gaps = gaps_of(columns, points, row);
    *nearest++ = std::min_element(gaps.begin(), gaps.end()) - gaps.begin();
  }
}

void measure_gaps(const Points& points, std::size_t point, std::span<const Index> others,
                  float* gaps) {
  const auto* own = reinterpret_cast<const Quad*>(points[point]);
  for (const Index other : others) {
    const auto* values = reinterpret_cast<const Quad*>(points[other]);
    Quad even{};
    Quad odd{};
    for (std::size_t quad = 0; quad < points.stride() / 4; quad += 2) {
      even += own[quad] * values[quad];
      odd += own[quad + 1] * values[quad + 1];
    }
    even += odd;
    *gaps++ = points.offset(point) + points.offset(other) - (even[0] + even[1] + even[2] + even[3]);
  }
}

}  // namespace portable

#ifdef __x86_64__
namespace avx2 {

/// Six rows by two vectors of columns keep twelve sums in registers and both FMA units busy.
constexpr std::size_t height = 6;

struct Tile {
  __m256 low[height];
  __m256 high[height];
};

/// The gaps of the first rows. If there are too few, the last is repeated.
[[gnu::target("avx2,fma"), gnu::always_inline]] inline Tile gaps_of(const Columns& columns,
                                                                    const Points& points,
                                                                    std::span<const Index> rows) {
  const float* values[height];
  Tile tile;
#pragma GCC unroll 6
  for (std::size_t r = 0; r < height; ++r) {
    const Index row = rows[std::min(r, rows.size() - 1)];
    values[r] = points[row];
    const __m256 offset = _mm256_set1_ps(points.offset(row));
    tile.low[r] = _mm256_add_ps(offset, _mm256_loadu_ps(columns.offsets));
    tile.high[r] = _mm256_add_ps(offset, _mm256_loadu_ps(columns.offsets + 8));
  }
#pragma GCC unroll 2
  for (std::size_t dimension = 0; dimension < points.dimensions(); ++dimension) {
    const __m256 left = _mm256_load_ps(columns.values + dimension * Panel::width);
    const __m256 right = _mm256_load_ps(columns.values + dimension * Panel::width + 8);
#pragma GCC unroll 6
    for (std::size_t r = 0; r < height; ++r) {
      const __m256 value = _mm256_set1_ps(values[r][dimension]);
      tile.low[r] = _mm256_fnmadd_ps(value, left, tile.low[r]);
      tile.high[r] = _mm256_fnmadd_ps(value, right, tile.high[r]);
    }
  }
  return tile;
}

[[gnu::target("avx2,fma")]] Hit* find_hits(const Columns& columns, const Side& side,
                                           std::span<const Index> rows, Hit* hits) {
  for (std::size_t first = 0; first < rows.size(); first += height) {
    const Tile tile = gaps_of(columns, side.points, rows.subspan(first));
    // One bit a pair, gathered without branches, as most tiles have none.
    alignas(32) float gaps[height * Panel::width];
    std::uint64_t found[2] = {};
#pragma GCC unroll 6
    for (std::size_t r = 0; r < height; ++r) {
      const __m256 own = _mm256_set1_ps(limit_of(side, rows[std::min(first + r, rows.size() - 1)]));
      const __m256 low = _mm256_max_ps(own, _mm256_loadu_ps(columns.limits));
      const __m256 high = _mm256_max_ps(own, _mm256_loadu_ps(columns.limits + 8));
      const std::uint64_t lanes = _mm256_movemask_ps(_mm256_cmp_ps(tile.low[r], low, _CMP_LT_OQ)) |
                                  _mm256_movemask_ps(_mm256_cmp_ps(tile.high[r], high, _CMP_LT_OQ))
                                      << 8;
      found[r / 4] |= (first + r < rows.size() ? lanes : 0) << (r % 4 * Panel::width);
      _mm256_store_ps(gaps + r * Panel::width, tile.low[r]);
      _mm256_store_ps(gaps + r * Panel::width + 8, tile.high[r]);
    }
    for (std::size_t word = 0; word < 2; ++word) {
      for (std::uint64_t bits = found[word]; bits != 0; bits &= bits - 1) {
        const std::size_t at = 64 * word + std::countr_zero(bits);
        *hits++ = {rows[first + at / Panel::width], columns.points[at % Panel::width], gaps[at]};
      }
    }
  }
  return hits;
}

[[gnu::target("avx2,fma")]] void find_nearest(const Columns& columns, const Points& points,
                                              std::span<const Index> rows, std::uint8_t* nearest) {
  for (std::size_t first = 0; first < rows.size(); first += height) {
    for (std::size_t r = first + 2 * height; r < std::min(first + 3 * height, rows.size()); ++r) {
      points.prefetch(rows[r]);
    }
    const Tile tile = gaps_of(columns, points, rows.subspan(first));
#pragma GCC unroll 6
    for (std::size_t r = 0; r < height; ++r) {
      __m256 least = _mm256_min_ps(tile.low[r], tile.high[r]);
      least = _mm256_min_ps(least, _mm256_permute2f128_ps(least, least, 1));
      least = _mm256_min_ps(least, _mm256_permute_ps(least, 0x4E));
      least = _mm256_min_ps(least, _mm256_permute_ps(least, 0xB1));
      const unsigned lanes = _mm256_movemask_ps(_mm256_cmp_ps(tile.low[r], least, _CMP_EQ_OQ)) |
                             _mm256_movemask_ps(_mm256_cmp_ps(tile.high[r], least, _CMP_EQ_OQ))
                                 << 8;
      if (first + r < rows.size()) {
        nearest[first + r] = std::countr_zero(lanes);
      }
    }
  }
}

[[gnu::target("avx2,fma")]] void measure_gaps(const Points& points, std::size_t point,
                                              std::span<const Index> others, float* gaps) {
  const float* own = points[point];
  constexpr std::size_t ahead = 12;
  for (const Index other : others.first(std::min(ahead, others.size()))) {
    points.prefetch(other);
  }
  for (std::size_t first = 0; first < others.size(); first += gaps_at_once) {
    const float* values[gaps_at_once];
    __m128 offsets{};
    __m256 sums[gaps_at_once];
#pragma GCC unroll 4
    for (std::size_t o = 0; o < gaps_at_once; ++o) {
      const Index other = others[std::min(first + o, others.size() - 1)];
      values[o] = points[other];
      offsets[o] = points.offset(other);
      points.prefetch(others[std::min(first + o + ahead, others.size() - 1)]);
      sums[o] = _mm256_setzero_ps();
    }
    for (std::size_t dimension = 0; dimension < points.stride(); dimension += 8) {
      const __m256 value = _mm256_load_ps(own + dimension);
#pragma GCC unroll 4
      for (std::size_t o = 0; o < gaps_at_once; ++o) {
        sums[o] = _mm256_fmadd_ps(value, _mm256_load_ps(values[o] + dimension), sums[o]);
      }
    }
    const __m256 halves =
        _mm256_hadd_ps(_mm256_hadd_ps(sums[0], sums[1]), _mm256_hadd_ps(sums[2], sums[3]));
    const __m128 products = _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
    _mm_storeu_ps(gaps + first, offsets + points.offset(point) - products);
  }
}

}  // namespace avx2
#else
namespace avx2 = portable;
#endif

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
  // Transposed in blocks of four by four.
  using portable::Quad;
  auto* to = reinterpret_cast<Quad*>(values_.data());
  for (std::size_t lane = 0; lane < width; lane += 4) {
    for (std::size_t dimension = 0; dimension < points.dimensions(); dimension += 4) {
      const auto quad = [&](std::size_t l) {
        return *reinterpret_cast<const Quad*>(from[lane + l] + dimension);
      };
      const Quad a = quad(0);
      const Quad b = quad(1);
      const Quad c = quad(2);
      const Quad d = quad(3);
      for (std::size_t step = 0; step < 4; ++step) {
        to[((dimension + step) * width + lane) / 4] = Quad{a[step], b[step], c[step], d[step]};
      }
    }
  }
}

std::size_t Panel::find_hits(const Side& side, std::span<const Index> rows) {
  for (std::size_t lane = 0; lane < columns_.size(); ++lane) {
    limits_[lane] = limit_of(side_, columns_[lane]);
  }
  const Columns columns{values_.data(), offsets_.data(), limits_.data(), columns_};
  const auto kernel = has_wide_vectors() ? avx2::find_hits : portable::find_hits;
  return kernel(columns, side, rows, hits_.data()) - hits_.data();
}

void Panel::find_nearest(const Points& points, std::span<const Index> rows,
                         std::uint8_t* nearest) const {
  const auto kernel = has_wide_vectors() ? avx2::find_nearest : portable::find_nearest;
  kernel({values_.data(), offsets_.data(), limits_.data(), columns_}, points, rows, nearest);
}

void measure_gaps(const Points& points, std::size_t point, std::span<const Index> others,
                  float* gaps) {
  const auto kernel = has_wide_vectors() ? avx2::measure_gaps : portable::measure_gaps;
  kernel(points, point, others, gaps);
}

}  // namespace hgl::search
