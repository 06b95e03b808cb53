// Multi-label dimensionality reduction via dependence maximisation (Zhang and Zhou 2010): projects
// rows on the leading left singular vectors of the centred XᵀY of the labelled rows.
//
//     transform: [{type: mddm, keep: 0.99}]
#pragma once

#include "label_covariance.hpp"

namespace hgl::transforms {

class Mddm : public Transform {
 public:
  static Declaration declare() {
    return {"mddm",
            "Projects rows on the directions that depend most on the known labels.",
            {Parameter::number("keep", 0.9999, "The share of the squared singular values to keep.")
                 .above(0)
                 .at_most(1)}};
  }

  explicit Mddm(const Settings& settings) : keep_(settings.number("keep")) {}

  State fit(const Features& features, const arma::mat& labels,
            const Context& /*context*/) const override {
    const arma::mat products = label_covariance(features, labels).products;
    if (products.is_empty() || products.is_zero()) {
      return {};  // the labels say nothing about the features, which then stay as they are
    }
    arma::vec squares;
    arma::mat vectors;
    arma::eig_sym(squares, vectors, arma::mat(products * products.t()));
    const double wanted = keep_ * arma::accu(squares);
    const double noise = 1e-12 * squares.max();
    arma::uword first = squares.n_elem;
    for (double kept = 0; first > 0 && kept < wanted && squares[first - 1] > noise;) {
      --first;
      kept += squares[first];
      vectors.unsafe_col(first) /= std::sqrt(squares[first]);
    }
    const arma::mat leading = arma::fliplr(vectors.tail_cols(squares.n_elem - first));
    return State().put("directions", arma::mat(leading.t() * products));
  }

  Features apply(const State& state, const Features& features,
                 const Context& context) const override {
    return state.has("directions") ? Features(features.project(state.matrix("directions"), context))
                                   : features;
  }

 private:
  double keep_;
};

}  // namespace hgl::transforms
