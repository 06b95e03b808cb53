// Learning the weights of single hyperedges by alternating with the solve (Gao et al. 2012).
//
// Each hyperedge's weight gets a factor u. With the normalisation held at the given weights, J is
// linear in the factors, so each half of a round is a convex problem. See docs/mathematics.md.
#pragma once

#include <functional>
#include <hgl/assembly.hpp>
#include <hgl/solver.hpp>

namespace hgl {

struct HyperedgeRule {
  /// How far the factors move: at 1, a hyperedge twice as rough as the mean is turned off.
  double freedom = 1;
  std::size_t rounds = 10;
};

struct LearnedHyperedges {
  Solution solution;
  /// J plus the price of the factors: with the given weights, and then after each round.
  std::vector<double> objectives = {};
  /// By factors_name(), for new rows.
  State factors = {};
  /// For each instance term, its hyperedges' weights, source after source and view after view.
  std::vector<std::vector<double>> weights = {};
};

/// Leaves the learned weights in the problem, which was posed from the assembly.
LearnedHyperedges learn_hyperedges(const Assembly& assembly, const Task& task, Problem& problem,
                                   const std::function<Solution(const Problem&)>& solve,
                                   const HyperedgeRule& rule, const Context& context);

}  // namespace hgl
