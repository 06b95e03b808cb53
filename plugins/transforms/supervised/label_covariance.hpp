// How features vary with labels, for the transforms that are fitted on the labelled rows.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::transforms {

struct LabelCovariance {
  /// labels × dimensions: Σ (y − ȳ) x over each label's known cells, with y as 0 or 1.
  arma::mat products;
  /// Each label's known cells, and the share of them that is positive.
  arma::vec known;
  arma::vec frequency;
  std::vector<Index> labelled;
};

inline LabelCovariance label_covariance(const Features& features, const arma::mat& labels) {
  const arma::uword label_count = labels.n_rows;
  LabelCovariance result{arma::mat(label_count, features.dimensions(), arma::fill::zeros),
                         arma::vec(label_count, arma::fill::zeros),
                         arma::vec(label_count, arma::fill::zeros),
                         {}};
  for (arma::uword i = 0; i < labels.n_cols; ++i) {
    if (labels.unsafe_col(i).is_zero()) {
      continue;
    }
    result.labelled.push_back(i);
    for (arma::uword j = 0; j < label_count; ++j) {
      result.known[j] += labels.at(j, i) != 0 ? 1 : 0;
      result.frequency[j] += labels.at(j, i) > 0 ? 1 : 0;
    }
  }
  for (arma::uword j = 0; j < label_count; ++j) {
    result.frequency[j] /= std::max(result.known[j], 1.0);
  }
  arma::vec centred(label_count);
  for (const Index i : result.labelled) {
    for (arma::uword j = 0; j < label_count; ++j) {
      const double label = labels.at(j, i);
      centred[j] = label == 0 ? 0 : (label + 1) / 2 - result.frequency[j];
    }
    features.for_each(i, [&](arma::uword dimension, double value) {
      result.products.unsafe_col(dimension) += value * centred;
    });
  }
  return result;
}

}  // namespace hgl::transforms
