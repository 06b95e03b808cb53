#include <fmt/format.h>

#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/pairs.hpp>
#include <hgl/toolkit/stored_task.hpp>
#include <hgl/toolkit/training.hpp>

#include "component/guard.hpp"
#include "estimator/steps.hpp"
#include "spec/params.hpp"
#include "support/system/timing.hpp"
#include "support/text/overrides.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// The spec with its seed and every default, and no grid.
Value filled_in(const Spec& spec, std::uint64_t seed) {
  Value filled = Value::map({{"hgl", Value()}, {"seed", seed}});
  if (const Value* params = spec.tree().find("params")) {
    filled.set("params", *params);
  }
  const Value resolved = restore_params(spec.resolved(), spec.tree());
  for (const auto& [key, value] : resolved.entries()) {
    if (key != "seed" && key != "tune") {
      filled.set(key, value);
    }
  }
  return filled;
}

/// Each value's mean and deviation.
arma::mat scale_of(const arma::mat& values) {
  arma::mat scale(values.n_rows, 2, arma::fill::zeros);
  for (std::size_t target = 0; target < values.n_rows; ++target) {
    const arma::vec all = values.row(target).t();
    if (const arma::vec known = all(arma::find_finite(all)); !known.empty()) {
      scale.row(target) = {arma::mean(known), arma::stddev(known, 1)};
    }
  }
  scale.col(1).replace(0, 1);
  return scale;
}

void require_data(const Task& task, const Method& method) {
  if (task.continuous) {
    require_takes_values(method);
  }
  if (task.labelled().empty()) {
    throw InputError("no row is labelled, so there is nothing to learn from");
  }
  for (std::size_t target = 0; task.continuous && target < task.labels.n_rows; ++target) {
    if (arma::find_finite(task.labels.row(target)).eval().empty()) {
      throw InputError(fmt::format("no training row has a value of {}, so it cannot be learned",
                                   in_quotes(task.label_names[target])));
    }
  }
  if (!task.continuous && task.labels.min() > 0) {
    throw InputError(
        "every row has the same class, or every label, so nothing tells the rows apart");
  }
  const auto is_empty = [](const View& view) { return view.features.dimensions() == 0; };
  if (method.traits().needs_features && std::ranges::all_of(task.views, is_empty)) {
    throw InputError(fmt::format(
        "the data has no features, and the method '{}' does not use the data's edges; blend does",
        method.type()));
  }
}

/// The spec as it ranks rows from seeds: neither F1 nor a probability can be had without negatives.
Spec for_seeds(Spec spec, const Context& context) {
  if (spec.plan().calibration) {
    throw InputError(spec.tree().at("calibration").location(),
                     "only positives are known, so nothing says how common a label is; mark some "
                     "rows as negative, or drop `calibration`");
  }
  context.note(
      "only positives are known, so the other rows are ranked by their likeness to them, with no "
      "probabilities; validation counts those rows as negative, which understates precision. If "
      "they are known to be negative, write 0 there, or leave them empty with `blank: negative`");
  if (!spec.tuning().grid.empty()) {
    spec = spec.with("tune.metric", "macro_auc");
  }
  return spec.with("decision", Value()).with("decision", seeds_decision);
}

/// All labels but the classes that no labelled row has.
std::vector<Index> labels_to_fit(const Task& task, const Method& method) {
  std::vector<Index> seen = first_numbers(task.labels.n_rows);
  if (task.multiclass && !method.traits().names_labels) {
    const arma::vec highest = arma::max(task.labels, 1);
    std::erase_if(seen, [&](Index label) { return highest[label] <= 0; });
  }
  return seen.size() > 1 ? seen : first_numbers(task.labels.n_rows);
}

/// A solve that is far from its minimum gives scores that mean nothing, unless the spec asks for
/// an early stop.
void require_convergence(const Fit& fit, const Spec& spec) {
  constexpr double three_digits = 1e-3;
  if (fit.convergence && !fit.convergence->converged && fit.convergence->residual > three_digits &&
      find_at(spec.tree(), "method.solver.max_iterations") == nullptr) {
    throw InputError(fmt::format(
        "the solver is still at a residual of {:.2g} after {} iterations; raise "
        "method.solver.max_iterations, or set it to what you accept, or try another method.solver",
        fit.convergence->residual, fit.convergence->iterations));
  }
}

HeldOut held_out_of(const Method& method, const Fit& fit, const Task& task, std::size_t folds,
                    const Context& context) {
  const StageTimer timer(context, "tune");
  const bool has_seeds = task.targets().has_only_positives();
  std::vector<Index> rows = has_seeds ? first_numbers(task.instances()) : task.labelled();
  if (!fit.held_out && rows.size() > 1) {
    return held_out(method, task, context, folds);
  }
  if (!fit.held_out) {
    throw InputError(
        "one labelled row leaves none to hold out for a calibration or a learned decision; label "
        "more rows, or set `decision: top`");
  }
  arma::mat labels = has_seeds ? arma::sign(task.labels - 0.5) : columns_of(task.labels, rows);
  return {std::move(rows), std::move(labels), *fit.held_out};
}

}  // namespace

/// One fit, step by step.
class Estimator {
 public:
  Estimator(const Spec& spec, Task task, const FitOptions& options, const Context& context)
      : task_(checked_task(std::move(task))),
        spec_(with_default_decision(spec, task_)),
        tuning_(spec.tuning()),
        options_(options),
        context_(context) {}

  Model fit() && {
    const auto method = spec_.plan().method;
    require_data(task_, *method);
    require_square_similarities(task_.views);
    state_.put("labels", task_.label_names)
        .put_indices("fitted labels", labels_to_fit(task_, *method))
        .put("multiclass", task_.multiclass ? 1.0 : 0.0);
    if (task_.continuous) {
      spec_ = for_values(spec_, context_);
      given_values_ = task_.labels;
      state_.put("scale", scale_of(task_.labels));
    }
    if (options_.keep_state && describes_labels(task_)) {
      state_.put("label descriptions", remember_label_descriptions(task_));
    }
    task_ = with_fitted_labels(state_, std::move(task_));
    if (task_.targets().has_only_positives()) {
      spec_ = for_seeds(spec_, context_);
    }
    transform_views();
    tune_spec();
    spec_ = with_decision(spec_, task_);
    const Plan plan = spec_.plan();
    const bool keeps = options_.keep_state && !plan.method->cannot_predict();
    Fit fit = plan.method->fit(task_, keeps, context_);
    require_convergence(fit, spec_);
    state_.put("edges", remember_edges(task_, keeps && plan.method->traits().uses_edges));
    if (keeps) {
      state_.put("method", std::move(fit.state));
    }
    report_.spec = filled_in(spec_, context_.seed());
    report_.convergence = fit.convergence;
    report_.objective = fit.objective;
    report_.results = std::move(fit.results);
    if (plan.decision) {
      fit_calibration_and_decision(plan, fit);
    }
    Prediction fitted = task_.continuous
                            ? with_intervals(std::move(fit), keeps)
                            : conclude(spec_, state_, std::move(fit.scores), task_, context_);
    describe_rule(spec_, state_, report_);
    report_.warnings = context_.warnings();
    return {std::make_shared<Model::Data>(Model::Data{Spec(report_.spec, spec_.registry()), report_,
                                                      std::move(fitted), std::move(state_)}),
            State()};
  }

 private:
  Prediction with_intervals(Fit fit, bool keeps) {
    const StageTimer timer(context_, "tune");
    write_down_folds();
    arma::mat sizes;
    state_.put("intervals",
               fit_intervals(spec_, fit, task_, tuning_.folds, keeps, sizes, context_));
    if (fit.held_out) {
      Validation own = sample_of({task_.labelled(), {}, *fit.held_out});
      arma::mat& values = own.held_out.scores.values;
      values.each_col() %= state_.matrix("scale").col(1);
      values.each_col() += state_.matrix("scale").col(0);
      own.held_out.predictions.zeros(arma::size(values));
      report_.own_held_out = std::make_shared<const Validation>(std::move(own));
    }
    return conclude_values(spec_, state_, std::move(fit.scores), std::move(sizes), given_values_,
                           context_);
  }

  /// A report needs no more.
  Validation sample_of(const HeldOut& held) const {
    const std::size_t most = std::clamp<std::size_t>(1'000'000 / task_.labels.n_rows, 500, 20'000);
    std::vector<Index> places = shuffled_start(held.rows.size(), std::min(most, held.rows.size()),
                                               context_.random("sample"));
    std::ranges::sort(places);
    Validation sample{{}, {}, {scores_of(held.scores, places)}};
    std::ranges::transform(places, std::back_inserter(sample.rows),
                           [&](Index place) { return held.rows[place]; });
    return sample;
  }

  /// Running the written spec must hold out the same folds.
  void write_down_folds() {
    if (tuning_.folds != Tuning().folds) {
      report_.spec.set("tune", Value::map({{"folds", tuning_.folds}}));
    }
  }

  void transform_views() {
    const std::vector<View> raw = task_.views;
    Staged staged =
        fit_stage(own_transforms(options_.view_transforms, raw.size(), spec_.registry()),
                  std::move(task_), true, context_);
    task_ = std::move(staged.task);
    State views;
    for (std::size_t view = 0; view < raw.size(); ++view) {
      // With their defaults filled in, so that the model does not depend on later ones.
      std::vector<Value> transforms;
      if (!options_.view_transforms.empty()) {
        for (const Value& description : options_.view_transforms[view]) {
          transforms.push_back(spec_.registry().resolve(Kind::transform, description));
        }
      }
      const std::string number = std::to_string(view);
      views.put(number, State()
                            .put("name", std::vector{raw[view].name})
                            .put("weight", raw[view].weight)
                            .put("dimensions", static_cast<double>(raw[view].features.dimensions()))
                            .put("transforms", std::vector{Value::list(transforms).str()})
                            .put("fitted", staged.state.nested(number)));
      if (raw[view].is_similarity) {
        views.put(number, State(views.nested(number)).put("similarity", 1.0));
      }
      report_.view_dimensions.push_back(task_.views[view].features.dimensions());
    }
    state_.put("views", std::move(views));
  }

  void tune_spec() {
    if (spec_.tuning().grid.empty()) {
      return;
    }
    const StageTimer timer(context_, "tune");
    const Tuned tuned = tune(spec_, task_, context_);
    spec_ = tuned.spec;
    report_.tuned = tuned.values;
    report_.tuned_score = tuned.score;
  }

  void fit_calibration_and_decision(const Plan& plan, const Fit& fit) {
    const Decision& decision = *plan.decision;
    HeldOut held;
    if (plan.calibration || decision.traits().uses_held_out || fit.held_out ||
        asks_for_ranks(spec_)) {
      held = held_out_of(*plan.method, fit, task_, tuning_.folds, context_);
      write_down_folds();
    }
    if (const auto& calibration = plan.calibration) {
      state_.put("calibration", guarded(calibration->type(), [&] {
                   return calibration->fit(held.scores.values, held.labels, task_.multiclass,
                                           context_);
                 }));
    }
    const arma::mat none;
    const bool shows = decision.traits().uses_held_out;
    const State decided =
        fit_decision(decision,
                     {fit.scores.values, task_.labels, shows ? held.scores.values : none,
                      shows ? held.labels : none, task_.multiclass},
                     context_);
    state_.put("decision", decided);
    const Value learned =
        guarded(decision.type(), [&] { return decision.results(decided, task_.label_names); });
    if (!learned.is_null()) {
      report_.results.set("decision", learned);
    }
    if (const std::optional<Index> positive = positive_label(task_)) {
      state_.put("positive", *positive);
    }
    if (!held.rows.empty()) {
      Validation own = sample_of(held);
      calibrate(plan, state_, held.scores, task_.multiclass);
      state_.put("ranks", rank_positives(held, task_));
      Task hidden{{},
                  arma::zeros(task_.labels.n_rows, own.rows.size()),
                  task_.label_names,
                  task_.multiclass};
      own.held_out = conclude(spec_, state_, std::move(own.held_out.scores), hidden,
                              context_.fork(context_.seed()));
      report_.own_held_out = std::make_shared<const Validation>(std::move(own));
    }
  }

  Task task_;
  Spec spec_;
  Tuning tuning_;
  const FitOptions& options_;
  const Context& context_;
  FitReport report_;
  State state_;
  arma::mat given_values_;
};

Model fit(const Spec& spec, Task task, const FitOptions& options, const Context& context) {
  const SerialBlas serial;
  return Estimator(spec, std::move(task), options, context).fit();
}

Task transformed_task(Task task, const FitOptions& options, const Registry& registry,
                      const Context& context) {
  task = checked_task(std::move(task));
  const auto stage = own_transforms(options.view_transforms, task.views.size(), registry);
  return stage->fit(std::move(task), false, context).task;
}

}  // namespace hgl
