#include "graph/weights/learning.hpp"

#include <fmt/format.h>

#include "component/view_stages.hpp"
#include "graph/recipe.hpp"
#include "graph/weights/weight_search.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using Learning = GraphMethod::Learning;

/// Two terms may share a name, as a spec's can with its instantiation's.
void report_weight(const std::string& name, Value weight, Value& results) {
  Value weights = results.find("weights") == nullptr ? Value::map() : results.at("weights");
  std::string unique = name;
  for (int copy = 2; weights.find(unique) != nullptr; ++copy) {
    unique = fmt::format("{} ({})", name, copy);
  }
  weights.set(unique, std::move(weight));
  results.set("weights", std::move(weights));
}

arma::vec weights_of(const GraphMethod& method) {
  arma::vec weights(method.terms().size());
  std::ranges::transform(method.terms(), weights.begin(), &BoundTerm::weight);
  return weights;
}

arma::vec kept_weights(const State& state, const std::string& name, std::size_t count) {
  const arma::mat& weights = state.matrix(name);
  if (weights.n_elem != count || !weights.is_finite() || arma::accu(weights < 0) > 0) {
    throw InputError("the model's learned weights do not fit its terms and views");
  }
  return arma::vectorise(weights);
}

Task with_view_factors(Task task, const arma::vec& factors) {
  for (std::size_t view = 0; view < factors.n_elem; ++view) {
    task.views[view].weight *= factors[view];
  }
  return task;
}

State view_weights_of(const Task& task) {
  std::vector<std::string> names;
  std::vector<double> weights;
  for (const View& view : task.views) {
    names.push_back(view.name);
    weights.push_back(view.weight);
  }
  return State().put("names", names).put("weights", arma::mat(weights));
}

class LearnedViewStage : public Stage {
 public:
  LearnedViewStage(std::shared_ptr<const GraphMethod> method, bool centred)
      : method_(std::move(method)), centred_(centred) {}

  Staged fit(Task task, bool /*keep_state*/, const Context& context) const override {
    if (task.views.size() < 2) {
      return {std::move(task)};
    }
    const auto scores_with = [&](const arma::vec& factors, Task fold, const Context& quiet) {
      fold = join_stage()->fit(with_view_factors(std::move(fold), factors), false, quiet).task;
      return method_->fit(fold, false, quiet).scores;
    };
    const arma::vec factors = search_factors(
        {task.views.size(), 0, scores_with, !centred_ && !task.multiclass}, task, context);
    task = with_view_factors(std::move(task), factors);
    State state = view_weights_of(task);
    return {std::move(task), std::move(state)};
  }

  Task apply(const State& state, Task fresh, const Context& /*context*/) const override {
    for (std::size_t view = 0; fresh.views.size() > 1 && view < fresh.views.size(); ++view) {
      fresh.views[view].weight = kept_weights(state, "weights", fresh.views.size())[view];
    }
    return fresh;
  }

 private:
  std::shared_ptr<const GraphMethod> method_;
  bool centred_;
};

}  // namespace

std::vector<Parameter> Learning::parameters() {
  return {
      Parameter::texts("learn_weights",
                       "Any of `terms` and `views`, whose weights are learned from held-out "
                       "labels, and `hyperedges`, whose weights are learned with the scores."),
      Parameter::number("hyperedge_freedom", {},
                        "How far learned hyperedge weights may move; 1 if left out.")
          .above(0)
          .at_most(1e6),
      Parameter::integer("hyperedge_rounds", {},
                         "The most rounds of learning hyperedge weights; 10 if left out.")
          .at_least(1),
  };
}

std::shared_ptr<const Learning> Learning::from(const Settings& settings) {
  const std::vector<std::string> names = settings.texts("learn_weights");
  if (names.empty()) {
    return nullptr;
  }
  Learning learning{.centred = settings.text("targets") != "signs",
                    .quick_solver = settings.create<Solver>("cg")};
  for (const std::string& name : names) {
    if (name == "terms") {
      learning.terms = true;
    } else if (name == "views") {
      learning.views = true;
    } else if (name == "hyperedges") {
      learning.hyperedges.emplace();
    } else {
      settings.reject("learn_weights",
                      "each entry must be terms, views or hyperedges, not " + in_quotes(name));
    }
  }
  if (learning.hyperedges && settings.has("hyperedge_freedom")) {
    learning.hyperedges->freedom = settings.number("hyperedge_freedom");
  }
  if (learning.hyperedges && settings.has("hyperedge_rounds")) {
    learning.hyperedges->rounds = settings.integer("hyperedge_rounds");
  }
  return std::make_shared<Learning>(learning);
}

std::shared_ptr<const GraphMethod> Learning::settled(const GraphMethod& method,
                                                     const arma::vec& weights,
                                                     const arma::vec& view_factors, bool is_final) {
  std::vector<BoundTerm> terms = method.terms_;
  for (std::size_t term = 0; term < terms.size(); ++term) {
    terms[term].weight = weights[term];
    if (terms[term].axis == Axis::instances) {
      terms[term].view_factors.assign(view_factors.begin(), view_factors.end());
    }
  }
  const Learning rest{.hyperedges = is_final ? method.learning_->hyperedges : std::nullopt};
  const auto recipe = std::make_shared<Recipe>(*method.recipe_);
  if (!is_final && dynamic_cast<const LinearSolver*>(recipe->solver.get()) != nullptr &&
      !recipe->solver->traits().takes_penalties) {
    recipe->solver = method.learning_->quick_solver;
  }
  return std::shared_ptr<const GraphMethod>(
      new GraphMethod(recipe, std::move(terms), std::make_shared<Learning>(rest)));
}

Fit Learning::fit(const GraphMethod& method, const Task& task, bool keep_state,
                  const Context& context) {
  const Learning& learning = *method.learning_;
  const arma::vec given = weights_of(method);
  std::vector<std::size_t> free_terms;
  for (std::size_t term = 0; learning.terms && term < given.n_elem; ++term) {
    // With one view, a view term is 0 whatever it weighs.
    if (given[term] > 0 && (method.terms_[term].axis != Axis::views || task.views.size() > 1)) {
      free_terms.push_back(term);
    }
  }
  // The factors of the views come first, and those of the terms after them.
  const std::size_t views = learning.views && task.views.size() > 1 ? task.views.size() : 0;
  const auto weights_with = [&](const arma::vec& factors) {
    arma::vec weights = given;
    for (std::size_t at = 0; at < free_terms.size(); ++at) {
      weights[free_terms[at]] *= factors[views + at];
    }
    return weights;
  };
  const auto scores_with = [&](const arma::vec& factors, Task fold, const Context& quiet) {
    return settled(method, weights_with(factors), factors.head(views), false)
        ->fit(with_view_factors(std::move(fold), factors.head(views)), false, quiet)
        .scores;
  };
  const WeightSearch search{views, free_terms.size(), scores_with,
                            !learning.centred && !task.multiclass};
  const arma::vec factors =
      views + free_terms.size() > 0 ? search_factors(search, task, context) : arma::vec();
  const arma::vec weights = weights_with(factors);
  const arma::vec view_factors = factors.head(views);
  const Task weighted = with_view_factors(task, view_factors);

  Fit fit = settled(method, weights, view_factors, true)->fit(weighted, keep_state, context);
  for (std::size_t term = 0; learning.terms && term < weights.n_elem; ++term) {
    report_weight(method.terms_[term].name, weights[term], fit.results);
  }
  if (views > 0) {
    report_view_weights(view_weights_of(weighted), fit.results);
  }
  if (keep_state) {
    fit.state.put("term weights", arma::mat(weights));
    if (views > 0) {
      fit.state.put("view factors", arma::mat(view_factors));
    }
  }
  return fit;
}

Scores Learning::predict(const GraphMethod& method, const State& state, const Task& fresh,
                         const Context& context) {
  const arma::vec view_factors = state.has("view factors")
                                     ? kept_weights(state, "view factors", fresh.views.size())
                                     : arma::vec();
  return settled(method, kept_weights(state, "term weights", method.terms_.size()), view_factors,
                 true)
      ->predict(state, with_view_factors(fresh, view_factors), context);
}

std::shared_ptr<const Stage> Learning::view_stage(const Method& method) {
  const auto* graph = dynamic_cast<const GraphMethod*>(&method);
  if (graph == nullptr || !graph->learning_ || !graph->learning_->views) {
    return nullptr;
  }
  return std::make_shared<LearnedViewStage>(settled(*graph, weights_of(*graph), {}, false),
                                            graph->learning_->centred);
}

void report_view_weights(const State& state, Value& results) {
  for (std::size_t view = 0; state.has("names") && view < state.texts("names").size(); ++view) {
    report_weight("view " + state.texts("names")[view], state.matrix("weights")[view], results);
  }
}

void report_hyperedges(const Assembly& assembly, const LearnedHyperedges& learned, Value& results) {
  auto weights = learned.weights.begin();
  for (const BuiltTerm& built : assembly.terms) {
    if (built.term.axis != Axis::instances) {
      continue;
    }
    if (!weights->empty()) {
      report_weight("hyperedges of " + built.term.name,
                    Value::list({weights->begin(), weights->end()}), results);
    }
    ++weights;
  }
  Value rounds = Value::map();
  for (std::size_t round = 0; round < learned.objectives.size(); ++round) {
    rounds.set(std::to_string(round), learned.objectives[round]);
  }
  results.set("objective_by_round", std::move(rounds));
}

}  // namespace hgl
