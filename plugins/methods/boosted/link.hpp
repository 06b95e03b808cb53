// What boosting minimises: the squared error of standardised values, the logistic loss of labels,
// or the softmax loss of classes. Margins start at 0, which stands for the targets' means.
#pragma once

#include <hgl/method.hpp>

namespace hgl::boosting {

/// From margins to scores.
class Link {
 public:
  /// `cells` are the targets of the labelled rows.
  Link(const arma::mat& cells, TargetKind kind)
      : kind_(kind), centres_(cells.n_rows), scales_(cells.n_rows, arma::fill::ones) {
    for (std::size_t target = 0; target < cells.n_rows; ++target) {
      const arma::vec own = cells.row(target).t();
      if (kind != TargetKind::values) {
        const double positives = static_cast<double>(arma::accu(own > 0)) + 0.5;
        const double negatives = static_cast<double>(arma::accu(own < 0)) + 0.5;
        centres_[target] = std::log(positives / (is_softmax() ? 1 : negatives));
      } else if (const arma::vec known = own(arma::find_finite(own)); !known.empty()) {
        centres_[target] = arma::mean(known);
        scales_[target] = std::max(arma::stddev(known, 1), 1e-300);
      }
    }
  }
  Link(const State& state, TargetKind kind)
      : kind_(kind),
        centres_(arma::vectorise(state.matrix("centres"))),
        scales_(arma::vectorise(state.matrix("scales"))) {}

  State to_state() const {
    return State().put("centres", arma::mat(centres_)).put("scales", arma::mat(scales_));
  }

  /// Of two classes only the second needs trees.
  std::size_t outputs() const { return is_pair() ? 1 : centres_.n_elem; }

  /// What expected() should be for these cells; NaN where unknown.
  arma::mat wanted(arma::mat cells) const {
    if (kind_ == TargetKind::values) {
      cells.each_col() -= centres_;
      cells.each_col() /= scales_;
      return cells;
    }
    cells.replace(0, arma::datum::nan);
    cells.replace(-1, 0);
    return cells.tail_rows(outputs());
  }

  /// Probabilities, or standardised values.
  arma::mat expected(arma::mat margins) const {
    if (kind_ == TargetKind::values) {
      return margins;
    }
    margins.each_col() += centres_.tail(outputs());
    margins = arma::exp(arma::clamp(margins, -30, 30));
    if (is_softmax()) {
      return margins.each_row() / arma::sum(margins, 0);
    }
    return margins / (1 + margins);
  }

  double curvature(double expected) const {
    // At the most curved, a row counts as 1 for every kind.
    return kind_ == TargetKind::values ? 1 : std::max(4 * expected * (1 - expected), 1e-6);
  }
  double slope(double expected, double wanted) const {
    return (kind_ == TargetKind::values ? 1 : 4) * (expected - wanted);
  }
  double loss(double expected, double wanted) const {
    if (kind_ == TargetKind::values) {
      return (expected - wanted) * (expected - wanted);
    }
    return wanted > 0 ? -std::log(expected) : (is_softmax() ? 0 : -std::log1p(-expected));
  }

  Scores scores(const arma::mat& margins) const {
    Scores scores{expected(margins)};
    if (kind_ == TargetKind::values) {
      scores.values.each_col() %= scales_;
      scores.values.each_col() += centres_;
      return scores;
    }
    scores.probabilities =
        is_pair() ? arma::mat(arma::join_cols(1 - scores.values, scores.values)) : scores.values;
    const arma::mat p = arma::clamp(scores.probabilities, 1e-12, 1 - 1e-12);
    scores.values = kind_ == TargetKind::classes ? arma::mat(arma::log(p / (1 - p))) : 2 * p - 1;
    return scores;
  }

 private:
  bool is_pair() const { return kind_ == TargetKind::classes && centres_.n_elem == 2; }
  bool is_softmax() const { return kind_ == TargetKind::classes && centres_.n_elem > 2; }

  TargetKind kind_;
  arma::vec centres_;
  arma::vec scales_;
};

}  // namespace hgl::boosting
