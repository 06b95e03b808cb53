// A method in steps, each of which sees the results of those before it. A step is a formula, a
// method, a method that is fitted to the results of formulas, or a loop. The last gives the scores.
//
//     method:
//       type: steps
//       steps:
//         guess: ridge
//         smoothed: {fit: l2f, targets: = guess}
#include <hgl/toolkit/stored_task.hpp>

#include "evaluate.hpp"

namespace hgl::steps {
namespace {

// X is dense, and a formula holds a few tables of its size.
constexpr double max_feature_cells = 2.5e8;

Value resolve_steps(const Value& steps, const Registry& registry);

std::vector<Parameter> fit_parameters() {
  return {Parameter::component("fit", Kind::method, {}, "The method.").required(),
          Parameter::text("targets", {}, "Real values that take the labels' place."),
          Parameter::text("labels", {}, "Other labels, by their signs; 0 is unknown."),
          Parameter::text("where", {}, "Cells in which this is 0 become unknown."),
          Parameter::text("features", {}, "One view that takes the place of all."),
          Parameter::text("view_weights", {}, "A weight for each view.")};
}

std::vector<Parameter> loop_parameters() {
  return {Parameter::integer("repeat", {}, "The most rounds.").at_least(1).at_most(1e6).required(),
          Parameter::number("until", {},
                            "It ends once a round changes its last step by less than this share.")
              .at_least(0),
          Parameter::any("steps", "The steps of one round.", resolve_steps).required()};
}

bool is_formula(const Value& step) { return step.is_scalar() && step.text().starts_with('='); }
bool is_loop(const Value& step) {
  return step.find("type") == nullptr &&
         (step.find("repeat") != nullptr || step.find("steps") != nullptr);
}
bool is_bare_method(const Value& step) { return step.is_scalar() || step.find("type") != nullptr; }

Value resolve_steps(const Value& steps, const Registry& registry) {
  Value resolved = Value::map();
  for (const auto& [name, step] : steps.entries()) {
    if (step.is_null()) {
      continue;
    }
    if (is_formula(step)) {
      resolved.set(name, step);
    } else if (is_bare_method(step)) {
      resolved.set(name, registry.resolve(Kind::method, step));
    } else {
      resolved.set(name, resolve_parameters(is_loop(step) ? loop_parameters() : fit_parameters(),
                                            step, "the step '" + name + "'", &registry));
    }
  }
  if (resolved.entries().empty()) {
    throw InputError(steps.location(), "`steps` needs at least one, such as `guess: ridge`");
  }
  return resolved;
}

struct Step {
  std::string name;
  Location where;
  /// By the key that gives them; that of a formula step is "".
  std::map<std::string, Expression> formulas = {};
  std::shared_ptr<const Method> method = {};
  std::vector<Step> round = {};
  std::size_t rounds = 0;
  std::optional<double> until = {};
};

/// Checks the steps in order, and makes their methods.
class StepReader {
 public:
  StepReader(const Settings& settings, const std::vector<BoundTerm>& terms) : settings_(settings) {
    for (const BoundTerm& term : terms) {
      known_.graphs.insert(term.name);
    }
  }

  bool uses(const std::string& name) const { return used_.contains(name); }

  std::vector<Step> read(const Value& steps) {
    std::vector<Step> all;
    for (const auto& [name, typed] : steps.entries()) {
      Step& step = all.emplace_back(Step{name, typed.location()});
      if (is_formula(typed)) {
        step.formulas.emplace("", Expression(typed, known_, used_));
      } else if (is_bare_method(typed)) {
        step.method = settings_.create<Method>(typed);
      } else if (is_loop(typed)) {
        step.round = read(typed.at("steps"));
        step.rounds = static_cast<std::size_t>(typed.at("repeat").integer());
        step.until = typed.find("until") != nullptr ? std::optional(typed.at("until").number())
                                                    : std::nullopt;
      } else {
        read_fit(typed, step);
      }
      known_.values.insert(name);
    }
    return all;
  }

 private:
  void read_fit(const Value& typed, Step& step) {
    step.method = settings_.create<Method>(typed.at("fit"));
    for (const auto& [key, formula] : typed.entries()) {
      if (key != "fit") {
        step.formulas.emplace(key, Expression(formula, known_, used_));
      }
    }
    if (step.formulas.contains("targets") && step.formulas.contains("labels")) {
      throw InputError(step.where, "a step takes `targets` or `labels`, not both");
    }
    if (step.formulas.contains("targets") && !step.method->traits().takes_values) {
      throw InputError(
          typed.at("targets").location(),
          step.method->type() +
              " takes no real values as targets, with these settings; give it `labels`");
    }
  }

  const Settings& settings_;
  Names known_{{"X", "Y", "known"}};
  std::set<std::string> used_;
};

/// One pass through the steps, on one task.
class Run {
 public:
  Run(const Task& task, const std::vector<BoundTerm>& terms, bool uses_features,
      const Context& context)
      : task_(task), scope_{{}, {}, context} {
    const arma::mat known = arma::conv_to<arma::mat>::from(task.targets().mask());
    arma::mat& y = scope_.values["Y"] = task.labels;
    y.replace(task.continuous ? arma::datum::nan : -1, 0);
    scope_.values["known"] = known;
    if (uses_features) {
      const Features joined = join_views(task.views, view_means(task.views));
      if (static_cast<double>(joined.dimensions()) * static_cast<double>(joined.instances()) >
          max_feature_cells) {
        throw InputError(
            "a formula holds the features X as a dense table, of up to 250 million cells; reduce "
            "them with a `transform`");
      }
      scope_.values["X"] = joined.to_dense();
    }
    for (const BoundTerm& term : terms) {
      scope_.graphs.emplace(term.name, Graph(term, task, context));
    }
  }

  /// The value of the last step.
  const arma::mat& take(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      scope_.context.check_cancelled();
      arma::mat value;
      if (step.method) {
        value = fit(step);
      } else {
        value = step.round.empty() ? step.formulas.at("").evaluate(scope_) : repeat(step);
      }
      scope_.values[step.name] = std::move(value);
    }
    return scope_.values.at(steps.back().name);
  }

  /// For each loop that can end early, the rounds that it last took.
  const Value& rounds() const { return rounds_; }
  /// Of the solve that ended furthest from its tolerance.
  const std::optional<Convergence>& convergence() const { return convergence_; }

 private:
  arma::mat repeat(const Step& loop) {
    const auto before = scope_.values.find(loop.round.back().name);
    arma::mat last = loop.until && before != scope_.values.end() ? before->second : arma::mat();
    double change = arma::datum::inf;
    std::size_t round = 0;
    for (; round < loop.rounds && change > loop.until.value_or(-1); ++round) {
      const arma::mat& now = take(loop.round);
      if (loop.until && arma::size(now) == arma::size(last)) {
        change = arma::norm(now - last, "fro") / std::max(arma::norm(now, "fro"), 1e-300);
      }
      last = loop.until ? now : arma::mat();
    }
    if (loop.until) {
      rounds_.set(loop.name, round);
    }
    if (loop.until && change > *loop.until) {
      scope_.context.warn("the loop '" + loop.name + "' did not settle in " +
                          std::to_string(round) +
                          " rounds, and its last round is used; raise its `repeat` or `until`");
    }
    return scope_.values.at(loop.round.back().name);
  }

  arma::mat fit(const Step& step) {
    const auto formula = [&](const char* key) {
      return step.formulas.contains(key) ? &step.formulas.at(key) : nullptr;
    };
    Task task = task_;
    if (const Expression* targets = formula("targets")) {
      const std::size_t width = targets->evaluate(scope_).n_rows;
      task.labels = targets->evaluate(scope_, arma::size(width, task_.instances()));
      task.label_names.resize(width);
      task.multiclass = false;
      task.continuous = true;
    } else if (const Expression* labels = formula("labels")) {
      task.labels = arma::sign(labels->evaluate(scope_, arma::size(task_.labels)));
      task.continuous = false;
    }
    if (const Expression* where = formula("where")) {
      task.labels(arma::find(where->evaluate(scope_, arma::size(task.labels)) == 0))
          .fill(task.targets().unknown());
    }
    if (const Expression* features = formula("features")) {
      arma::mat x = features->evaluate(scope_);
      if (x.n_cols != task.instances()) {
        throw InputError(step.where, "`features` needs a value for every row");
      }
      task.views = {{step.name, Features(std::move(x))}};
    }
    if (const Expression* formula_of_weights = formula("view_weights")) {
      const arma::mat weights =
          formula_of_weights->evaluate(scope_, arma::size(task.views.size(), 1));
      if (weights.min() < 0 || weights.max() == 0) {
        throw InputError(step.where, "`view_weights` must be 0 or more, and not all 0");
      }
      for (std::size_t view = 0; view < weights.n_elem; ++view) {
        task.views[view].weight = weights[view];
      }
    }
    // Its folds must hide these labels, not go back to the task that stages made this one from.
    task.origin = step.formulas.empty() ? task.origin : nullptr;
    Fit fitted = step.method->fit(task, false, scope_.context);
    if (fitted.convergence &&
        (!convergence_ || fitted.convergence->residual > convergence_->residual)) {
      convergence_ = fitted.convergence;
    }
    for (const Index row : fitted.scores.unreached) {
      fitted.scores.values.col(row).zeros();
    }
    return std::move(fitted.scores.values);
  }

  const Task& task_;
  Scope scope_;
  Value rounds_;
  std::optional<Convergence> convergence_;
};

class Steps : public Method {
 public:
  static Declaration declare() {
    return {
        "steps",
        "Formulas, methods and loops in turn, each of which sees the results before it.",
        {Parameter::any("steps", "By name and in order; the last gives the scores. See methods.md.",
                        resolve_steps)
             .required(),
         Parameter::term_map("terms", "The graphs that its formulas can name.")},
        {.takes_values = true}};
  }

  explicit Steps(const Settings& settings) : terms_(bind_terms(settings, "terms")) {
    for (const BoundTerm& term : terms_) {
      if (term.axis != Axis::instances || term.penalty) {
        settings.reject("terms",
                        "the term '" + term.name + "' must join rows, and have no penalty");
      }
    }
    StepReader reader(settings, terms_);
    steps_ = reader.read(settings["steps"]);
    uses_features_ = reader.uses("X");
  }

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    Run run(task, terms_, uses_features_, context);
    Fit fit{{run.take(steps_)}};
    if (arma::size(fit.scores.values) != arma::size(task.labels)) {
      throw InputError(steps_.back().where,
                       "the last step must give a score for every row and label");
    }
    for (Index row = 0; row < task.instances(); ++row) {
      if (fit.scores.values.col(row).is_zero() && !task.targets().is_labelled(row)) {
        fit.scores.unreached.push_back(row);
      }
    }
    fit.convergence = run.convergence();
    if (!run.rounds().is_null()) {
      fit.results.set("rounds", run.rounds());
    }
    fit.state = keep_state ? remember_task(task) : State();
    return fit;
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    return scores_by_refitting(*this, state, fresh, context);
  }

 private:
  std::vector<BoundTerm> terms_;
  std::vector<Step> steps_;
  bool uses_features_ = false;
};

}  // namespace
}  // namespace hgl::steps

HGL_PLUGIN("steps", hgl::steps::Steps)
