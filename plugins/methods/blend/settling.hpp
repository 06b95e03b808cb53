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

  /// New margins, for one class a row, from the first round's and the labels that it saw.
  arma::mat operator()(const arma::mat& first, const arma::mat& labels) const;

 private:
  const std::vector<RowGraph>& graphs_;
  const Context& context_;
  bool settles_ = false;
  /// Empty unless they have clear clusters.
  std::vector<RowGraph> clustered_;
};

}  // namespace hgl::blending
