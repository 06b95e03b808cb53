// The errors of predicted values. With several targets, each figure is the mean over them.
#include <hgl/plugin.hpp>

namespace {

class Regression : public hgl::Metric {
 public:
  static hgl::Declaration declare() {
    return {"regression", "R², RMSE and MAE of real values, and how many their intervals hold.", {}, {.takes_values = true}};
  }

  std::vector<hgl::MetricInfo> figures() const override {
    return {{"r2", "R²"}, {"rmse", "RMSE", false}, {"mae", "MAE", false}, {"interval_coverage", "interval coverage"}};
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
      const arma::vec truth = truths.unsafe_col(target)(known);
      const arma::vec errors = scores.unsafe_col(target)(known) - truth;
      const double squares = arma::mean(arma::square(errors));
      of_targets["rmse"].push_back(std::sqrt(squares));
      of_targets["mae"].push_back(arma::mean(arma::abs(errors)));
      if (judged.low != nullptr && !judged.low->empty()) {
        const arma::vec low = hgl::columns_of(judged.low->row(target), rows).elem(known);
        const arma::vec high = hgl::columns_of(judged.high->row(target), rows).elem(known);
        of_targets["interval_coverage"].push_back(
            static_cast<double>(arma::accu(low <= truth && truth <= high)) /
            static_cast<double>(known.n_elem));
      }
      if (const double variance = arma::var(truth, 1); variance > 0) {
        of_targets["r2"].push_back(1 - squares / variance);
      }
    }
    for (const auto& [name, figures] : of_targets) {
      metrics.values[name] = arma::mean(arma::vec(figures));
    }
  }
};

}  // namespace

HGL_PLUGIN("regression", Regression)
