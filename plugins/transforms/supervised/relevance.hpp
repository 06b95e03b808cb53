// Weights each feature by how much it says about the labels, on the labelled rows:
//
//     weight = (Σ_labels frequency × correlation²)^(power / 2)
//
// Rows that all had the same length, as after `l2`, have one length again afterwards.
//
//     transform: [tfidf, l2, relevance]
#pragma once

#include <hgl/plugin.hpp>
#include <hgl/rescale.hpp>

#include "label_covariance.hpp"

namespace hgl::transforms {

// Σ_labels frequency × correlation², as a weighted mean over the labels.
inline arma::vec mean_squared_correlations(const Features& features, const arma::mat& labels) {
  const LabelCovariance covariance = label_covariance(features, labels);
  arma::vec result(features.dimensions(), arma::fill::zeros);
  if (covariance.frequency.is_zero()) {
    return result;
  }
  const Features labelled = features.select(covariance.labelled);
  const Extent extent = extent_of(labelled);
  const arma::vec inverse_deviation = inverse_deviations(labelled, extent);
  for (arma::uword j = 0; j < result.n_elem; ++j) {
    for (arma::uword label = 0; extent.highest[j] > extent.lowest[j] && label < labels.n_rows;
         ++label) {
      const double frequency = covariance.frequency[label];
      if (frequency > 0 && frequency < 1) {
        const double scaled =
            covariance.products.at(label, j) / covariance.known[label] * inverse_deviation[j];
        result[j] += scaled * scaled / (1 - frequency);
      }
    }
  }
  return result / arma::accu(covariance.frequency);
}

class Relevance : public Transform {
 public:
  static Declaration declare() {
    return {"relevance",
            "Weights each feature by its correlation with the known labels.",
            {Parameter::number("power", 1, "How strongly to weight; 0 changes nothing.")
                 .at_least(0)
                 .at_most(8),
             Parameter::flag("rescale", true,
                             "Keep the view's overall size. Without it, views that say little "
                             "about the labels shrink against the others.")},
            {.takes_values = true}};
  }

  explicit Relevance(const Settings& settings)
      : power_(settings.number("power")), rescales_(settings.flag("rescale")) {}

  bool uses_labels() const override { return power_ > 0; }

  State fit(const Features& features, const arma::mat& labels,
            const Context& /*context*/) const override {
    if (power_ == 0) {
      return {};
    }
    // Values come standardised, and count as a label that is true above their mean.
    const arma::mat signs = arma::sign(arma::mat(labels).replace(arma::datum::nan, 0));
    arma::vec weights = arma::pow(mean_squared_correlations(features, signs), power_ / 2);
    const arma::vec variance = features.variance();
    const double weighted_variance = arma::dot(variance, arma::square(weights));
    if (weighted_variance == 0) {
      return {};  // the labels say nothing about the features, which then stay as they are
    }
    if (rescales_) {
      weights *= std::sqrt(arma::accu(variance) / weighted_variance);
    }
    State state;
    const arma::vec before = squared_lengths(features);
    if (features.dimensions() > 1 && before.min() > (1 - 1e-9) * before.max()) {
      const double after = arma::mean(squared_lengths(scale_dimensions(features, weights)));
      state.put("length", std::sqrt(rescales_ ? before.max() : after));
    }
    return state.put("weights", weights);
  }

  Features apply(const State& state, const Features& features,
                 const Context& /*context*/) const override {
    if (!state.has("weights")) {
      return features;
    }
    const Features weighted = scale_dimensions(features, state.matrix("weights"));
    return state.has("length") ? to_length(weighted, state.number("length")) : weighted;
  }

 private:
  double power_;
  bool rescales_;
};

}  // namespace hgl::transforms
