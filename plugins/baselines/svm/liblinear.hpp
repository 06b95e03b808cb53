// Linear support vector machines, by LIBLINEAR.
#pragma once

#include <linear.h>

#include <hgl/plugin.hpp>

namespace hgl::baselines {

inline Parameter cost_parameter() {
  return Parameter::number("c", 1, "The weight of the squared hinge loss against ‖w‖² / 2.")
      .above(0);
}

/// Training rows in LIBLINEAR's form, each with a last feature of 1 that carries the bias.
class SvmRows {
 public:
  explicit SvmRows(const Features& features) : width_(static_cast<int>(features.dimensions()) + 1) {
    for (std::size_t i = 0; i < features.instances(); ++i) {
      starts_.push_back(nodes_.size());
      features.for_each(i, [&](arma::uword dimension, double value) {
        nodes_.push_back({static_cast<int>(dimension) + 1, value});
      });
      nodes_.push_back({width_, 1});
      nodes_.push_back({-1, 0});
    }
  }

  /// The weights, then the bias, that minimise ‖w‖² / 2 + cost Σ max(0, 1 − y w·x)². With one
  /// class among the signs, the model is that constant.
  arma::vec train(arma::vec signs, double cost) const {
    arma::vec weights(width_, arma::fill::zeros);
    if (signs.min() == signs.max()) {
      weights.back() = signs.front();
      return weights;
    }
    [[maybe_unused]] static const bool silenced = [] {
      set_print_string_function([](const char*) {});
      return true;
    }();

    std::vector<feature_node*> rows;
    rows.reserve(starts_.size());
    for (const std::size_t start : starts_) {
      rows.push_back(const_cast<feature_node*>(&nodes_[start]));  // only read
    }
    const ::problem data{static_cast<int>(rows.size()), width_, signs.memptr(), rows.data(), -1};
    ::parameter options{};
    // The dual solvers shuffle with the global rand(), so only a primal one repeats under threads.
    options.solver_type = L2R_L2LOSS_SVC;
    options.eps = 0.01;
    options.C = cost;
#if LIBLINEAR_VERSION >= 240
    options.regularize_bias = 1;
#endif
    ::model* model = ::train(&data, &options);
    std::copy_n(model->w, width_, weights.begin());
    weights *= model->label[0];
    free_and_destroy_model(&model);
    return weights;
  }

 private:
  int width_;
  std::vector<feature_node> nodes_;
  std::vector<std::size_t> starts_;
};

}  // namespace hgl::baselines
