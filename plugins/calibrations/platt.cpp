// Logistic regression on the held-out scores (Platt 1999), with a softmax for one class a row. All
// labels share the slopes, and each has a shrunk bias. Graph methods give a row far from any label
// small scores throughout, so with three labels or more a score also enters as its place in its
// row: less the row's mean, over the row's deviation.
//
//     calibration: platt
#include <hgl/plugin.hpp>
#include <hgl/toolkit/logit.hpp>

namespace hgl::calibrations {
namespace {

constexpr std::size_t max_platt_cells = 500'000;
constexpr std::size_t kinds_of_evidence = 4;

class PlattEvidence {
 public:
  /// `frame` holds the mean and deviation of the held-out scores; `base`, each label's usual
  /// margin.
  PlattEvidence(const arma::mat& scores, const State& frame)
      : scores_(scores),
        base_(frame.matrix("base")),
        centre_(frame.number("centre")),
        unit_(frame.number("unit")),
        means_(arma::mean(scores, 0)),
        deviations_(arma::stddev(scores, 1, 0)) {}

  arma::vec::fixed<kinds_of_evidence> at(std::size_t place) const {
    const std::size_t row = place / scores_.n_rows;
    const bool has_order = scores_.n_rows > 2 && deviations_[row] > 0;
    return {(scores_[place] - centre_) / unit_,
            has_order ? (scores_[place] - means_[row]) / deviations_[row] : 0,
            base_(place % scores_.n_rows), 1};
  }

 private:
  const arma::mat& scores_;
  const arma::mat& base_;
  double centre_;
  double unit_;
  arma::rowvec means_;
  arma::rowvec deviations_;
};

class Platt : public Calibration {
 public:
  static Declaration declare() {
    return {"platt", "Fits a sigmoid, or for one class a row a softmax, to the held-out scores."};
  }

  State fit(const arma::mat& scores, const arma::mat& labels, bool multiclass,
            const Context& context) const override {
    const double deviation = arma::stddev(arma::vectorise(scores), 1);
    State state;
    state.put("base", arma::mat(margins_of(label_rates(labels, multiclass), multiclass)))
        .put("centre", arma::mean(arma::vectorise(scores)))
        .put("unit", deviation > 0 ? deviation : 1);
    const LogitCells cells(labels, multiclass, {}, max_platt_cells, context);
    const PlattEvidence source(scores, state);
    arma::mat evidence(kinds_of_evidence, cells.places.size());
    for (std::size_t cell = 0; cell < evidence.n_cols; ++cell) {
      evidence.col(cell) = source.at(cells.places[cell]);
    }
    const LogitPrior prior{{1, 0, 0.5, 0},
                           arma::diagmat(arma::vec{0.2, 0.2, 1, 0.1}),
                           {0.001, 0, -arma::datum::inf, -arma::datum::inf},
                           2};
    const LogitFit fitted = fit_logit(cells, evidence, prior, context);
    return state.put("weights", arma::mat(fitted.weights)).put("biases", arma::mat(fitted.biases));
  }

  arma::mat apply(const State& state, const arma::mat& scores, bool multiclass) const override {
    const PlattEvidence source(scores, state);
    const arma::vec weights = arma::vectorise(state.matrix("weights"));
    arma::mat margins(arma::size(scores));
    for (std::size_t place = 0; place < margins.n_elem; ++place) {
      margins[place] = arma::dot(weights, source.at(place));
    }
    margins.each_col() += state.matrix("biases");
    return probabilities_of(std::move(margins), multiclass);
  }
};

}  // namespace
}  // namespace hgl::calibrations

HGL_PLUGIN("platt", hgl::calibrations::Platt)
