// Shifting and scaling of features, for transforms. Sparse features stay sparse unless
// they are shifted.
#pragma once

#include <cmath>
#include <hgl/features.hpp>
#include <vector>

namespace hgl {

/// Replaces each non-zero value with change(dimension, instance, value).
template <class Change>
Features map_nonzeros(const Features& features, Change&& change) {
  if (!features.is_sparse()) {
    arma::mat x = features.dense();
    for (arma::uword i = 0; i < x.n_cols; ++i) {
      features.for_each(i, [&](arma::uword j, double value) { x.at(j, i) = change(j, i, value); });
    }
    return Features(std::move(x));
  }
  const arma::sp_mat& x = features.sparse();
  arma::vec values(x.n_nonzero);
  arma::uword at = 0;
  for (arma::uword i = 0; i < x.n_cols; ++i) {
    features.for_each(i, [&](arma::uword j, double value) { values[at++] = change(j, i, value); });
  }
  return Features(arma::sp_mat(arma::uvec(x.row_indices, x.n_nonzero),
                               arma::uvec(x.col_ptrs, x.n_cols + 1), values, x.n_rows, x.n_cols));
}

inline Features scale_dimensions(const Features& features, const arma::mat& scale) {
  return map_nonzeros(features,
                      [&](arma::uword j, arma::uword, double value) { return value * scale[j]; });
}

/// (x − shift) × scale, dimension by dimension.
inline Features shift_and_scale(const Features& features, const arma::mat& shift,
                                const arma::mat& scale) {
  if (shift.is_empty() || shift.is_zero()) {
    return scale_dimensions(features, scale);
  }
  arma::mat x = features.to_dense();
  for (arma::uword i = 0; i < x.n_cols; ++i) {
    for (arma::uword j = 0; j < x.n_rows; ++j) {
      x.at(j, i) = (x.at(j, i) - shift[j]) * scale[j];
    }
  }
  return Features(std::move(x));
}

/// Each instance scaled to a Euclidean length; one of length 0 stays as it is.
inline Features to_length(const Features& features, double length) {
  std::vector<double> lengths(features.instances());
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    // Dividing by the largest value first keeps the squares from overflowing or vanishing.
    double largest = 0;
    features.for_each(i, [&](arma::uword, double x) { largest = std::max(largest, std::abs(x)); });
    double sum = 0;
    features.for_each(i, [&](arma::uword, double x) { sum += (x / largest) * (x / largest); });
    lengths[i] = largest * std::sqrt(sum) / length;
  }
  return map_nonzeros(features,
                      [&](arma::uword, arma::uword i, double value) { return value / lengths[i]; });
}

/// The squared lengths of the instances that are not all zero.
inline arma::vec squared_lengths(const Features& features) {
  arma::vec squares(features.instances(), arma::fill::zeros);
  for (arma::uword i = 0; i < squares.n_elem; ++i) {
    features.for_each(i, [&](arma::uword, double value) { squares[i] += value * value; });
  }
  return arma::nonzeros(squares);
}

/// What each dimension holds, over all instances.
struct Extent {
  arma::vec lowest;
  arma::vec highest;
  arma::vec nonzeros;
};

inline Extent extent_of(const Features& features) {
  const std::size_t dimensions = features.dimensions();
  Extent extent{arma::vec(dimensions, arma::fill::value(arma::datum::inf)),
                arma::vec(dimensions, arma::fill::value(-arma::datum::inf)),
                arma::vec(dimensions, arma::fill::zeros)};
  const auto widen = [&](arma::uword j, double value) {
    extent.lowest[j] = std::min(extent.lowest[j], value);
    extent.highest[j] = std::max(extent.highest[j], value);
  };
  for (std::size_t i = 0; i < features.instances(); ++i) {
    features.for_each(i, [&](arma::uword j, double value) {
      widen(j, value);
      ++extent.nonzeros[j];
    });
  }
  for (std::size_t j = 0; j < dimensions; ++j) {
    if (extent.nonzeros[j] == 0 || extent.nonzeros[j] < static_cast<double>(features.instances())) {
      widen(j, 0);
    }
  }
  return extent;
}

/// 1 / deviation, or 1 for a constant dimension, whose computed deviation may be rounding noise.
inline arma::vec inverse_deviations(const Features& features, const Extent& extent) {
  arma::vec scale = features.variance();
  for (arma::uword j = 0; j < scale.n_elem; ++j) {
    scale[j] = extent.highest[j] > extent.lowest[j] && scale[j] > 0 ? 1 / std::sqrt(scale[j]) : 1;
  }
  return scale;
}

/// ln((1 + n) / (1 + df)) + 1.
inline arma::vec inverse_document_frequencies(const Extent& extent, std::size_t instances) {
  arma::vec weights = extent.nonzeros;
  for (double& weight : weights) {
    weight = std::log((1 + static_cast<double>(instances)) / (1 + weight)) + 1;
  }
  return weights;
}

}  // namespace hgl
