// All of a GraphMethod but its terms: the loss, the solver, and how labels become targets.
#pragma once

#include <hgl/graph_method.hpp>

#include "graph/target_rule.hpp"

namespace hgl {

struct GraphMethod::Recipe {
  /// A problem, and what went into its targets.
  struct Posed {
    Problem problem;
    arma::mat centres;
    State prior = {};
    std::vector<Index> unknown_to_prior = {};
    std::optional<Sources> sources = {};
  };

  explicit Recipe(const Settings& settings);

  /// Whether there is a prior, and it has something to go by.
  bool guesses_on(const Task& task) const;
  Posed pose(const Task& task, const Assembly& assembly, bool keep_state,
             const Context& context) const;
  Problem problem_of(const Assembly& assembly, arma::mat y) const;
  Stop stop_for(const Problem& problem) const;

  Value description;
  double gamma;
  double ridge;
  bool divides_by_mass;
  bool has_sources;
  bool shares_scores;
  std::shared_ptr<const Loss> loss;
  std::shared_ptr<const Solver> solver;
  std::shared_ptr<const Method> prior;
  TargetRule targets;
  Stop stop;
};

}  // namespace hgl
