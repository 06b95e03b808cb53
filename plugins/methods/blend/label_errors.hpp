// The first round's errors on a row's known labels say what its errors on the others will be:
// their conditional mean, were errors Gaussian. The inverse of their covariance is a learned,
// signed graph between labels.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::blending {

/// What the errors of a row's other known labels imply.
class Hints {
 public:
  /// The first is the first round's margin, and the last is 1.
  static constexpr std::size_t kinds = 5;

  /// `spreads` holds the usual size of each label's error, and must outlive it.
  Hints(const arma::vec& labels, const arma::vec& margins, const arma::vec& spreads);

  const arma::vec& errors() const { return errors_; }
  /// Sets, and returns, the error that each label is expected to have; 0 with no correlations.
  const arma::vec& expect(const arma::mat& correlations, double ridge);
  arma::vec::fixed<kinds> evidence(std::size_t label) const;

 private:
  arma::vec margins_;
  const arma::vec& spreads_;
  arma::vec p_;
  arma::vec errors_;
  double total_;
  arma::uvec informers_;
  arma::vec expected_;
};

/// Learned on a sample of the labelled rows, from margins in which they are held out.
class ErrorModel {
 public:
  static constexpr std::size_t max_labels = 4000;

  ErrorModel(const Task& task, const arma::mat& margins, const Context& context);

  const std::vector<Index>& rows() const { return rows_; }
  /// Of rows()[place], from correlations that did not see it.
  const Hints& hints(std::size_t place) const { return hints_[place]; }
  /// `spreads`, `ridge`, and `correlations`, which are empty past max_labels.
  State to_state() const;

 private:
  arma::mat correlations_without(const std::vector<Index>& fold) const;
  double best_ridge(const std::vector<std::vector<Index>>& folds, const Context& context);

  std::vector<Index> rows_;
  arma::mat labels_;
  double share_ = 1;
  double ridge_ = 1;
  arma::vec spreads_;
  std::vector<Hints> hints_;
  arma::fmat errors_;
  arma::fmat products_;
};

}  // namespace hgl::blending
