// Convex semi-supervised feature selection (Chang, Nie, Yang and Huang 2014). Over all rows,
//
//     minimise ‖XW + 1bᵀ − F‖² + mu Σ_features ‖W_feature‖
//
// with F the 0/1 labels on labelled rows and free in [0, 1] elsewhere. The score is 2 (xW + b) − 1.
// The authors reweight and solve a d × d system in each step. The problem is convex, so descending
// one feature at a time reaches the same minimum, at the cost of one pass over the data a step.
//
//     method: {type: csfs, mu: 1}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/training.hpp>

namespace hgl::baselines {
namespace {

class CsfsDescent {
 public:
  CsfsDescent(const Features& features, const Training& training, double mu)
      : by_feature_(features.is_sparse() ? Features(arma::sp_mat(features.sparse().t()))
                                         : Features(arma::mat(features.dense().t()))),
        means_(features.mean()),
        squares_(features.variance() * static_cast<double>(features.instances())),
        mu_(mu),
        is_free_(features.instances(), true),
        weights_(training.labels.n_rows, features.dimensions(), arma::fill::zeros),
        targets_(training.labels.n_rows, features.instances()) {
    const arma::mat known = (training.signs() + 1) / 2;
    targets_.each_col() = arma::mean(known, 1);
    for (std::size_t i = 0; i < training.rows.size(); ++i) {
      targets_.col(training.rows[i]) = known.col(i);
      is_free_[training.rows[i]] = false;
    }
    rest_ = targets_;
    bias_ = arma::mean(rest_, 1);
  }

  /// Minimises over each feature's weights (with b) in turn, then over F. Returns the objective.
  double sweep() {
    double penalty = 0;
    for (arma::uword feature = 0; feature < weights_.n_cols; ++feature) {
      penalty += squares_[feature] > 0 ? update_feature(feature) : 0;
    }
    double loss = 0;
    for (arma::uword i = 0; i < rest_.n_cols; ++i) {
      double* rest = rest_.colptr(i);
      double* target = targets_.colptr(i);
      for (arma::uword label = 0; is_free_[i] && label < rest_.n_rows; ++label) {
        const double linear = target[label] - rest[label];
        target[label] = std::min(std::max(linear + bias_[label], 0.0), 1.0);
        rest[label] = target[label] - linear;
      }
      loss += arma::accu(arma::square(rest_.unsafe_col(i) - bias_));
    }
    bias_ = arma::mean(rest_, 1);
    return loss + mu_ * penalty;
  }

  State model() const { return linear_model(2 * weights_, 2 * bias_ - 1); }

 private:
  // Returns the length of the feature's new weights.
  double update_feature(arma::uword feature) {
    arma::vec weights = weights_.unsafe_col(feature);
    const double total = means_[feature] * static_cast<double>(rest_.n_cols);
    step_ = squares_[feature] * weights - total * bias_;
    by_feature_.for_each(
        feature, [&](arma::uword i, double value) { step_ += value * rest_.unsafe_col(i); });
    const double pull = std::sqrt(arma::dot(step_, step_));
    const double length = std::max(pull - mu_ / 2, 0.0) / squares_[feature];
    if (length == 0 && weights.is_zero()) {
      return 0;
    }
    step_ = (length > 0 ? length / pull : 0) * step_ - weights;
    weights += step_;
    bias_ -= means_[feature] * step_;
    by_feature_.for_each(
        feature, [&](arma::uword i, double value) { rest_.unsafe_col(i) -= value * step_; });
    return length;
  }

  Features by_feature_;
  arma::vec means_;
  arma::vec squares_;  // of each centred feature
  double mu_;
  std::vector<bool> is_free_;
  arma::mat weights_;
  arma::mat targets_;
  arma::mat rest_;  // F − XW, whose mean is the bias
  arma::vec bias_;
  arma::vec step_;
};

class Csfs : public Classifier {
 public:
  static Declaration declare() {
    return {"csfs",
            "CSFS: semi-supervised least squares that selects features for all labels together.",
            {Parameter::number("mu", 1, "The weight of the penalty that drops features.").above(0),
             Parameter::number("tolerance", 1e-3,
                               "Stop when a step lowers the objective by less than this share.")
                 .at_least(0),
             Parameter::integer("max_iterations", 200, "The most steps.").at_least(1)}};
  }

  explicit Csfs(const Settings& settings)
      : mu_(settings.number("mu")),
        stop_{settings.number("tolerance"), settings.integer("max_iterations")} {}

  State train(const Features& features, const Task& task, const Context& context) const override {
    CsfsDescent descent(features, Training(features, task), mu_);
    double previous = arma::datum::inf;
    for (std::size_t step = 0; step < stop_.max_iterations; ++step) {
      context.check_cancelled();
      const double objective = descent.sweep();
      if (previous - objective <= stop_.tolerance * objective) {
        return descent.model();
      }
      previous = objective;
    }
    context.warn("csfs stopped short of its tolerance; raise `max_iterations` or `mu`");
    return descent.model();
  }

  arma::mat score(const State& state, const Features& features,
                  const Context& context) const override {
    return linear_scores(state, features, context);
  }

 private:
  double mu_;
  Stop stop_;
};

}  // namespace
}  // namespace hgl::baselines

HGL_PLUGIN("csfs", hgl::baselines::Csfs)
