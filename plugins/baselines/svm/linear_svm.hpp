// One linear support vector machine a label: minimises ‖w‖² / 2 + c Σ max(0, 1 − y w·x)² over the
// labelled rows, with the bias as the weight of a constant feature.
//
//     method: {type: linear_svm, c: 1}
#pragma once

#include <hgl/plugin.hpp>
#include <hgl/toolkit/training.hpp>

#include "liblinear.hpp"

namespace hgl::baselines {

class LinearSvm : public Classifier {
 public:
  static Declaration declare() {
    return {"linear_svm", "One linear support vector machine a label.", {cost_parameter()}};
  }

  explicit LinearSvm(const Settings& settings) : cost_(settings.number("c")) {}

  State train(const Features& features, const Task& task, const Context& context) const override {
    const Training training(features, task);
    const arma::mat signs = training.signs().t();
    const SvmRows rows(training.features);
    arma::mat models(features.dimensions() + 1, signs.n_cols);
    context.parallel_for(signs.n_cols, [&](std::size_t label) {
      context.check_cancelled();
      models.col(label) = rows.train(signs.col(label), cost_);
    });
    arma::inplace_trans(models);
    return linear_model(models.head_cols(features.dimensions()), models.tail_cols(1));
  }

  arma::mat score(const State& state, const Features& features,
                  const Context& context) const override {
    return linear_scores(state, features, context);
  }

 private:
  double cost_;
};

}  // namespace hgl::baselines
