#include "numerics/neighbours/points.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "numerics/neighbours/picks.hpp"

namespace hgl::search {
namespace {

/// Points for one task: about a quarter of a million values.
std::size_t points_a_task(std::size_t dimensions) { return 1 + (1U << 18) / (dimensions + 1); }

/// Half the median of a few columns, which outliers cannot drag away as they would a mean.
std::vector<double> half_median(const arma::mat& columns) {
  std::vector<double> centre(columns.n_rows);
  std::vector<double> sample(std::min<std::size_t>(1 + columns.n_cols / 16, 63));
  const std::size_t step = columns.n_cols / sample.size();
  const auto middle = sample.begin() + static_cast<std::ptrdiff_t>(sample.size() / 2);
  for (std::size_t dimension = 0; dimension < columns.n_rows; ++dimension) {
    for (std::size_t s = 0; s < sample.size(); ++s) {
      sample[s] = columns.at(dimension, s * step);
    }
    std::nth_element(sample.begin(), middle, sample.end());
    centre[dimension] = 0.5 * *middle;
  }
  return centre;
}

double largest_half_deviation(const arma::mat& columns, const std::vector<double>& half_centre,
                              const Context& context) {
  const std::size_t block = points_a_task(columns.n_rows);
  std::vector<double> largest(divide_up(columns.n_cols, block));
  context.parallel_blocks(columns.n_cols, block, [&](std::size_t begin, std::size_t end) {
    std::vector<double> most(columns.n_rows + 1);
    for (std::size_t point = begin; point < end; ++point) {
      const double* values = columns.colptr(point);
      for (std::size_t dimension = 0; dimension < columns.n_rows; ++dimension) {
        const double deviation = std::abs(0.5 * values[dimension] - half_centre[dimension]);
        most[dimension] = std::max(most[dimension], deviation);
      }
    }
    largest[begin / block] = *std::max_element(most.begin(), most.end());
  });
  return *std::max_element(largest.begin(), largest.end());
}

}  // namespace

Frame::Frame(const arma::mat& stored, const arma::mat& queries, const Context& context)
    : half_centre_(half_median(stored)) {
  double largest = largest_half_deviation(stored, half_centre_, context);
  if (&queries != &stored) {
    largest = std::max(largest, largest_half_deviation(queries, half_centre_, context));
  }
  // High in the range of a float, so that small values keep their digits; sums of squares still
  // fit.
  scale_ = scale_towards(largest, 40);
}

float Frame::gap_above(double squared_distance) const {
  // The two constants cover squares that underflow, in double and in single precision.
  const double lost = static_cast<double>(half_centre_.size()) * std::numeric_limits<double>::min();
  const double gap = (squared_distance + lost) * scale_ * scale_ / 8 * (1 + 1e-6) + 1e-25;
  return gap < std::numeric_limits<float>::max() ? static_cast<float>(gap)
                                                 : std::numeric_limits<float>::infinity();
}

// With u = 2^-24 and N = ‖a‖² + ‖b‖², rounding the points moves half their squared distance by at
// most 2uN, and summing a gap of d products moves it by at most (d + 3)uN, to first order. Offsets
// are half the squared norms less a margin that exceeds both together.
Points::Points(std::size_t count, std::size_t dimensions)
    : dimensions_(dimensions),
      stride_(round_up(dimensions, padding)),
      margin_(std::expm1(static_cast<double>(dimensions + 16) * 0x1.1p-24)),
      values_(count * stride_),
      offsets_(count) {}

Points::Points(const arma::mat& columns, const Frame& frame, const Context& context)
    : Points(columns.n_cols, columns.n_rows) {
  context.parallel_blocks(size(), points_a_task(stride_), [&](std::size_t begin, std::size_t end) {
    for (std::size_t point = begin; point < end; ++point) {
      const double* from = columns.colptr(point);
      float* to = (*this)[point];
      for (std::size_t dimension = 0; dimension < dimensions_; ++dimension) {
        to[dimension] = frame.place(from[dimension], dimension);
      }
      seal(point);
    }
  });
}

void Points::seal(std::size_t point) {
  float* values = (*this)[point];
  std::fill(values + dimensions_, values + stride_, 0.0F);
  std::array<double, padding> sums{};
  for (std::size_t first = 0; first < stride_; first += padding) {
    for (std::size_t lane = 0; lane < padding; ++lane) {
      sums[lane] += static_cast<double>(values[first + lane]) * values[first + lane];
    }
  }
  offsets_[point] =
      static_cast<float>((0.5 - margin_) * std::accumulate(sums.begin(), sums.end(), 0.0));
}

Points Points::select(std::span<const Index> points, const Context& context) const {
  Points chosen(points.size(), dimensions_);
  context.parallel_blocks(points.size(), points_a_task(stride_),
                          [&](std::size_t begin, std::size_t end) {
                            for (std::size_t at = begin; at < end; ++at) {
                              std::copy_n((*this)[points[at]], stride_, chosen[at]);
                              chosen.offsets_[at] = offsets_[points[at]];
                            }
                          });
  return chosen;
}

}  // namespace hgl::search
