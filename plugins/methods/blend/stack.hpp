// The weights of the members: a logistic model on their held-out outputs.
#pragma once

#include <hgl/toolkit/logit.hpp>

#include "ensemble.hpp"

namespace hgl::blending {

/// The labels that the weights can learn from. A label with one known value is left out, and so is
/// a row whose class no other group has, since no member can get it right while it is held out.
arma::mat instructive_labels(const Task& task);

/// A prior that holds weights near any multiple of `start` by `firmness`, and that multiple near 1
/// by `scale_firmness`.
arma::mat precision_around(const arma::vec& start, double firmness, double scale_firmness);

/// For each labelled row, its fold in cross_fitting(). Empty if the labels are so many that no row
/// sways the weights.
std::vector<Index> weight_folds(const Task& task, const Context& context);

/// For each cell, the change to its margin that takes its own label out of the first `count`
/// weights. `folds` has an entry for each column of the cells' labels, or none.
///
/// A label sways the weights twice, and about equally: as a target, and through the held-out scores
/// of the rows around it. A fit without its fold undoes only the first, so the change is doubled.
arma::vec cross_fitting(const LogitCells& cells, const arma::mat& evidence, const LogitPrior& prior,
                        const LogitFit& fitted, std::size_t count, std::span<const Index> folds,
                        const Context& context);

class Stack {
 public:
  /// The weights of the `chosen` members; the others get none.
  Stack(const std::vector<Member>& members, const std::vector<MemberScores>& outputs,
        const std::vector<Index>& chosen, const LogitCells& cells, const arma::vec& rates,
        const Context& context, std::span<const Index> folds = {});
  Stack(const State& state, bool multiclass);
  State to_state() const;

  /// The margins of rows about which no member says anything.
  arma::mat blank_margins(std::size_t rows) const;
  void add(std::size_t member, const arma::fmat& output, arma::mat& margins,
           const Context& context) const;

  /// Takes the labelled rows' own labels out of the weights in their margins, if it was given
  /// folds.
  void cross_fit(arma::mat& margins) const { margins(cells_) += cross_fitting_; }

  /// How far each member moves the margins. Not in a stack from a state, nor is loss().
  const arma::vec& influences() const { return influences_; }
  /// The held-out log loss.
  double loss() const { return loss_; }

 private:
  bool multiclass_;
  arma::vec rates_;
  arma::vec offsets_;
  /// For each member, the weights of its output and of its log-odds.
  arma::mat weights_;
  arma::vec influences_;
  double loss_ = 0;
  arma::uvec cells_;
  arma::vec cross_fitting_;
};

/// A sample of the cells of instructive_labels().
LogitCells cells_for_weights(const arma::mat& labels, bool multiclass,
                             const std::vector<MemberScores>& outputs, const arma::vec& rates,
                             std::size_t most, const Context& context);

}  // namespace hgl::blending
