// The method that an instantiation becomes.
#pragma once

#include <hgl/method.hpp>
#include <hgl/solver.hpp>

#include "method/terms.hpp"

namespace hgl {

class GraphMethod : public Method {
 public:
  /// The parameters that every instantiation gets.
  static std::vector<Parameter> parameters();

  GraphMethod(const Instantiation& instantiation, const Settings& settings);

  Fit fit(const Task& task, bool keep_state, const Context& context) const override;
  std::optional<std::string> cannot_predict() const override;
  Scores predict(const State& state, const Task& fresh, const Context& context) const override;

  const std::vector<BoundTerm>& terms() const { return terms_; }
  Assembly assemble(const Task& task, const Context& context) const;
  /// The problem as fit() poses it, with the prior's scores among the targets. The task must
  /// outlive it.
  Problem pose(const Task& task, Regularizer regularizer, const Context& context) const;
  /// Solves, and warns if the solver stops short.
  Solution solve(const Problem& problem, const Context& context) const;
  /// The bytes that fit() needs beyond the task itself, roughly.
  double memory_needed(const Task& task) const;

 private:
  std::shared_ptr<const Fit> fit_prior(const Task& task, bool keep_state,
                                       const Context& context) const;
  Problem pose(const Task& task, Regularizer regularizer, const Fit* prior) const;

  std::vector<BoundTerm> terms_;
  double gamma_;
  double ridge_;
  bool centred_;
  bool divides_by_mass_;
  std::shared_ptr<const Loss> loss_;
  std::shared_ptr<const Solver> solver_;
  std::shared_ptr<const Method> prior_;
  Stop stop_;
};

}  // namespace hgl
