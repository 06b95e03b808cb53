// The weights of the members: a logistic model on their held-out opinions.
#pragma once

#include <hgl/logit.hpp>

#include "members.hpp"

namespace hgl::blending {

/// The labels that the weights can learn from. A label with one known value is left out, and so is
/// a row whose class no other group has, since no member can get it right while it is held out.
arma::mat instructive_labels(const Task& task);

/// A prior that holds weights near any multiple of `start` by `firmness`, and that multiple near 1
/// by `scale_firmness`.
arma::mat precision_around(const arma::vec& start, double firmness, double scale_firmness);

class Stack {
 public:
  /// The weights of the `chosen` members; the others get none.
  Stack(const std::vector<Member>& members, const std::vector<Opinion>& opinions,
        const std::vector<Index>& chosen, const LogitCells& cells, const arma::vec& rates,
        const Context& context);
  Stack(const State& state, bool multiclass);
  State to_state() const;

  /// The margins of rows about which no member says anything.
  arma::mat blank_margins(std::size_t rows) const;
  void add(std::size_t member, const arma::fmat& opinion, arma::mat& margins,
           const Context& context) const;

  /// How far each member moves the margins. Not in a stack from a state, nor is loss().
  const arma::vec& influences() const { return influences_; }
  /// The held-out log loss.
  double loss() const { return loss_; }

 private:
  bool multiclass_;
  arma::vec rates_;
  arma::vec offsets_;
  /// For each member, the weights of its opinion and of its log-odds.
  arma::mat weights_;
  arma::vec influences_;
  double loss_ = 0;
};

/// A sample of the cells of instructive_labels().
LogitCells cells_for_weights(const arma::mat& labels, bool multiclass,
                             const std::vector<Opinion>& opinions, const arma::vec& rates,
                             std::size_t most, const Context& context);

}  // namespace hgl::blending
