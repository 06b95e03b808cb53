// The E step of pLSA. It waits on memory, so the factors are in single precision.
#pragma once

#include <hgl/plugin.hpp>
#include <hgl/vectorized.hpp>

namespace hgl::transforms {

/// A factor has a row a topic, and then rows of zeros up to a multiple of this.
inline constexpr std::size_t topics_a_vector = 8;

using Shares [[gnu::vector_size(topics_a_vector * sizeof(float))]] = float;

/// Some topics of a factor's column, at any address.
struct [[gnu::packed, gnu::may_alias]] Topics {
  Shares shares;
};

/// Writes to `expected` the part of one column's counts that goes to each topic. The step is
/// symmetric: `own` is a row's mixture and `other` the topics × words factor, or the reverse.
inline void expect_counts(const arma::sp_fmat& counts, std::size_t column, const float* own,
                          const arma::fmat& other, float* expected) {
  constexpr std::size_t together = 4;
  const std::size_t vectors = other.n_rows / topics_a_vector;
  const auto* mine = reinterpret_cast<const Topics*>(own);
  auto* sums = reinterpret_cast<Topics*>(expected);
  std::fill_n(expected, other.n_rows, 0.0F);
  const std::size_t end = counts.col_ptrs[column + 1];
  for (std::size_t first = counts.col_ptrs[column]; first < end; first += together) {
    const Topics* theirs[together];
    const Topics* coming[together];
    for (std::size_t i = 0; i < together; ++i) {
      const std::size_t later = std::min<std::size_t>(first + i + 8, counts.n_nonzero - 1);
      theirs[i] = reinterpret_cast<const Topics*>(
          other.colptr(counts.row_indices[std::min(first + i, end - 1)]));
      coming[i] = reinterpret_cast<const Topics*>(other.colptr(counts.row_indices[later]));
    }
    Shares products[together] = {};
    for (std::size_t v = 0; v < vectors; ++v) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < together; ++i) {
        products[i] += mine[v].shares * theirs[i][v].shares;
      }
      // Two vectors fill a cache line, so each pair of turns asks for a line of all four.
      __builtin_prefetch(coming[v % 2] + v);
      __builtin_prefetch(coming[2 + v % 2] + v);
    }
    float ratios[together];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < together; ++i) {
      const Shares p = products[i];
      const float probability = ((p[0] + p[4]) + (p[1] + p[5])) + ((p[2] + p[6]) + (p[3] + p[7]));
      ratios[i] = first + i < end && probability > 0 ? counts.values[first + i] / probability : 0;
    }
    for (std::size_t v = 0; v < vectors; ++v) {
      sums[v].shares += (ratios[0] * theirs[0][v].shares + ratios[1] * theirs[1][v].shares) +
                        (ratios[2] * theirs[2][v].shares + ratios[3] * theirs[3][v].shares);
    }
  }
  for (std::size_t v = 0; v < vectors; ++v) {
    sums[v].shares *= mine[v].shares;
  }
}

}  // namespace hgl::transforms
