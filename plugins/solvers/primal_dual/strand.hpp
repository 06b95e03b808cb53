// The scores of one label in one view, with their dual variables.
#pragma once

#include <hgl/penalty.hpp>

#include "cell_cost.hpp"

namespace hgl::primal_dual {

/// The penalised edges of one view, from all terms.
struct ViewEdges {
  ViewEdges(const Problem& problem, std::size_t view);

  struct Group {
    const Penalty* penalty;
    const double* scale;
    /// Where its members lie in `members`.
    std::size_t begin;
    std::size_t end;
    double weight;
    /// Its dual step, as a multiple of the strand's balance.
    double pace;
  };

  std::vector<Group> groups;
  std::vector<Index> members;
  /// Σ weight · pace · scale² over each node's edges, which bounds its primal step.
  arma::vec load;
  std::size_t largest = 0;
};

/// A strand's part of J and of the duality gap.
struct Standing {
  double objective = 0;
  double gap = 0;
};

class Strand {
 public:
  /// `stiffness` bounds the Hessian of the quadratic terms from above, node by node.
  Strand(const ViewEdges& edges, const CellCost& cost, std::size_t label, std::size_t labels,
         arma::vec stiffness);

  const arma::vec& scores() const { return scores_; }

  /// One step of the scores and then of the duals, each stretched by `relaxation`. `gradient` is
  /// that of the quadratic terms, labels × instances, or null if there are none.
  void step(const arma::mat* gradient, double relaxation);
  /// Valid after a step that was not stretched.
  Standing standing(const arma::mat* gradient, double bound) const;
  /// Goes to the mean of the points since the last call, as the steps tend to circle the minimum.
  /// Then sets the ratio of the two steps by how far the scores and the duals have moved.
  void restart();

 private:
  std::size_t cell(std::size_t node) const { return node * labels_ + label_; }

  const ViewEdges& edges_;
  const CellCost& cost_;
  std::size_t label_;
  std::size_t labels_;
  arma::vec stiffness_;
  double balance_ = 1;
  arma::vec scores_;
  /// For each membership, a subgradient of its edge's penalty.
  arma::vec duals_;
  /// The duals, weighted and summed by node.
  arma::vec pull_;
  /// The weighted sum of the penalties' conjugates at the duals.
  double conjugates_ = 0;
  /// Where the last restart was, and the sums of the points since.
  arma::vec earlier_scores_;
  arma::vec earlier_duals_;
  arma::vec summed_scores_;
  arma::vec summed_duals_;
  arma::vec summed_pull_;
  double summed_ = 0;
};

}  // namespace hgl::primal_dual
