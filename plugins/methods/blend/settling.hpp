// With very few labels, the shape of the graphs says more than any member does. So beliefs are
// sharpened and spread in turn, as in the MBO scheme (Garcia-Cardona et al. 2014), which moves the
// boundaries between classes to where edges are few. Each class is standardised at every pass, so
// that none swallows the rest, and keeps a share of what the first round said.
#pragma once

#include <hgl/toolkit/logit.hpp>
#include <hgl/toolkit/row_graph.hpp>

namespace hgl::blending {

/// The mean over those graphs in which a row has neighbours; with none, its own values.
inline arma::mat step_along(const std::vector<RowGraph>& graphs, const arma::mat& beliefs,
                            const Context& context) {
  arma::mat sums = 1e-6 * beliefs;
  for (const RowGraph& graph : graphs) {
    sums += arma::clamp(graph.neighbour_means(beliefs, context), 0, 1);
  }
  return arma::normalise(sums, 1, 0);
}

/// New margins, for one class a row.
inline arma::mat settled(arma::mat first, const arma::mat& labels,
                         const std::vector<RowGraph>& graphs, const Context& context) {
  constexpr int passes = 10;
  constexpr int steps = 3;
  constexpr double sharpness = 4;
  constexpr double kept = 0.3;
  const arma::uvec known = arma::find(arma::max(labels, 0) > 0);
  const arma::uvec others = arma::find(arma::max(labels, 0) <= 0);
  if (others.n_elem < 2 * known.n_elem) {
    return first;  // too few rows to show a shape
  }
  first.each_row() -= arma::mean(first, 0);
  first.each_col() -= arma::mean(first.cols(others), 1);
  first /= std::max(arma::stddev(arma::vectorise(first.cols(others))), 1e-9);
  arma::mat margins = first;
  for (int pass = 0; pass < passes; ++pass) {
    context.check_cancelled();
    arma::mat beliefs = probabilities_of(sharpness * margins, true);
    beliefs.cols(known) = arma::clamp(labels.cols(known), 0, 1);
    for (int step = 0; step < steps; ++step) {
      beliefs = step_along(graphs, beliefs, context);
    }
    beliefs.each_col() -= arma::mean(beliefs, 1);
    beliefs.each_col() /= arma::clamp(arma::stddev(beliefs, 1, 1), 1e-3, 1);
    margins = (1 - kept) * beliefs + kept * first;
  }
  return sharpness * margins;
}

}  // namespace hgl::blending
