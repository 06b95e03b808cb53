// The method that minimises a list of terms and a loss. Every instantiation becomes one, and a
// method plugin can build on one, for instance to learn the weights of its terms.
#pragma once

#include <hgl/assembly.hpp>
#include <hgl/method.hpp>
#include <hgl/solver.hpp>

namespace hgl {

class HGL_API GraphMethod : public Method {
 public:
  /// `gamma`, `loss`, `solver`, `terms` and the others that every instantiation gets.
  static std::vector<Parameter> parameters();

  /// From settings that hold parameters(). The given terms come before those of `terms`.
  explicit GraphMethod(const Settings& settings, const std::vector<Term>& first = {});

  Fit fit(const Task& task, bool keep_state, const Context& context) const override;
  std::optional<std::string> cannot_predict() const override;
  Scores predict(const State& state, const Task& fresh, const Context& context) const override;
  Traits traits() const override;

  const std::vector<BoundTerm>& terms() const { return terms_; }
  /// The same method with these weights, one for each of terms().
  std::shared_ptr<const GraphMethod> reweighted(const arma::vec& weights) const;

  /// The steps of fit().
  Assembly assemble(const Task& task, const Context& context) const;
  /// With the prior's scores among the targets. The task must outlive it.
  Problem pose(const Task& task, const Assembly& assembly, const Context& context) const;
  /// Warns if the solver stops short.
  Solution solve(const Problem& problem, const Context& context) const;
  /// The bytes that fit() needs beyond the task itself, roughly.
  double memory_needed(const Task& task) const;

  /// What `learn_weights` asks for; defined inside the framework only. fit() learns, while terms()
  /// and the steps above keep to the given weights.
  struct Learning;

 private:
  struct Recipe;
  GraphMethod(std::shared_ptr<const Recipe> recipe, std::vector<BoundTerm> terms,
              std::shared_ptr<const Learning> learning);

  std::vector<BoundTerm> terms_;
  std::shared_ptr<const Recipe> recipe_;
  /// Null if it learns no weights.
  std::shared_ptr<const Learning> learning_;
};

}  // namespace hgl
