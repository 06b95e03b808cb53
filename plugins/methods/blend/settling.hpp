// With very few labels, the shape of the graphs says more than any member does.
#pragma once

#include <hgl/toolkit/row_graph.hpp>

namespace hgl::blending {

class Settling {
 public:
  struct Rule {
    static std::vector<Parameter> parameters();
    explicit Rule(const Settings& settings);

    double rows_a_class;
    std::vector<BoundTerm> clusters;
  };

  /// The task, the graphs and the context must outlive it.
  Settling(const Rule& rule, const Task& task, const std::vector<RowGraph>& graphs,
           const Context& context);

  /// New margins, for one class a row, from those of the first round.
  arma::mat of_task(const arma::mat& first) const;
  /// The same where the first round saw only these labels.
  arma::mat of_fold(const arma::mat& first, const arma::mat& labels) const;

 private:
  /// `spread` is those labels over `clustered_`, and is empty if that is.
  arma::mat best_of(const arma::mat& first, const arma::mat& spread, const arma::mat& labels) const;

  const arma::mat& labels_;
  const std::vector<RowGraph>& graphs_;
  const Context& context_;
  bool settles_ = false;
  /// Empty unless they have clear clusters.
  std::vector<RowGraph> clustered_;
  /// The task's own labels, spread over them.
  arma::mat spread_;
};

}  // namespace hgl::blending
