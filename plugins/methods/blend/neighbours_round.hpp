// The second round for one class a row. In each graph, what the first round believes of a row's
// neighbours becomes evidence twice: as their mean, and smoothed further.
//
// Those beliefs lean on the row's own label, so the round's weights are fitted on folds: the
// members are fitted again with a fold hidden, until enough rows have been.
#pragma once

#include <hgl/toolkit/row_graph.hpp>

#include "evidence.hpp"
#include "settling.hpp"
#include "stack.hpp"

namespace hgl::blending {

class NeighboursRound {
 public:
  /// The first round's margins for a task in which more labels are hidden.
  using Refit = std::function<arma::mat(const Task&)>;

  struct Result {
    State state;
    /// The weight of the first round, and how far each kind of
    /// evidence moves the margins.
    double first_weight = 1;
    std::vector<std::pair<std::string, double>> influences;
  };

  NeighboursRound(std::vector<BoundTerm> terms, Settling::Rule settling)
      : terms_(std::move(terms)), settling_(std::move(settling)) {}
  const std::vector<BoundTerm>& terms() const { return terms_; }

  /// Changes the first round's margins, in which labelled rows are held out and stay so.
  Result fit(const Task& task, const std::vector<std::string>& left_out, const Refit& refit,
             bool keep_state, arma::mat& margins, const Context& context) const;
  void apply(const State& state, const Task& fresh, arma::mat& margins, EvidencePool& evidence,
             const Context& context) const;

 private:
  std::vector<BoundTerm> terms_;
  Settling::Rule settling_;
};

}  // namespace hgl::blending
