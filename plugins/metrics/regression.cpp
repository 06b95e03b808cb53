// The errors of predicted values. With several targets, each figure is the mean over them, and
// those of target t are also given as "r2 t" and so on.
#include <hgl/plugin.hpp>

namespace {

class Regression : public hgl::Metric {
 public:
  static hgl::Declaration declare() {
    return {"regression",
            "R², RMSE and MAE of real values, and how many their intervals hold.",
            {},
            {.takes_values = true}};
  }

  std::vector<hgl::MetricInfo> figures() const override {
    return {{"r2", "R²"},
            {"rmse", "RMSE", false},
            {"mae", "MAE", false},
            {"interval_coverage", "interval coverage"}};
  }

  void measure(const hgl::Judged& judged, std::span<const hgl::Index> rows,
               const std::string& /*only*/, hgl::Metrics& metrics,
               const hgl::Context& /*context*/) const override {
    const arma::mat truths = hgl::columns_of(judged.truth, rows).t();
    const arma::mat scores = hgl::columns_of(judged.scores, rows).t();
    std::map<std::string, std::vector<double>> of_targets;
    for (std::size_t target = 0; target < truths.n_cols; ++target) {
      const arma::uvec known = arma::find_finite(truths.col(target));
      if (known.empty()) {
        continue;
      }
      const auto add = [&](const std::string& name, double figure) {
        of_targets[name].push_back(figure);
        if (truths.n_cols > 1) {
          metrics.values[name + " " + std::to_string(target)] = figure;
        }
      };
      const arma::vec truth = truths.unsafe_col(target)(known);
      const arma::vec errors = scores.unsafe_col(target)(known) - truth;
      const double squares = arma::mean(arma::square(errors));
      add("rmse", std::sqrt(squares));
      add("mae", arma::mean(arma::abs(errors)));
      if (judged.low != nullptr && !judged.low->empty()) {
        const arma::vec low = hgl::columns_of(judged.low->row(target), rows).elem(known);
        const arma::vec high = hgl::columns_of(judged.high->row(target), rows).elem(known);
        add("interval_coverage", static_cast<double>(arma::accu(low <= truth && truth <= high)) /
                                     static_cast<double>(known.n_elem));
      }
      if (const double variance = arma::var(truth, 1); variance > 0) {
        add("r2", 1 - squares / variance);
      }
    }
    for (const auto& [name, figures] : of_targets) {
      metrics.values[name] = arma::mean(arma::vec(figures));
    }
  }
};

}  // namespace

HGL_PLUGIN("regression", Regression)
