#include "run/run.hpp"

#include "core/timing.hpp"
#include "estimator/cross_validation.hpp"
#include "estimator/decide.hpp"
#include "estimator/tuning.hpp"
#include "method/prepared_method.hpp"
#include "run/model.hpp"
#include "spec/params.hpp"

namespace hgl {
namespace {

/// What spec.yaml holds.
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

/// Each fold is a whole run, tuning included, so the figures are not flattered by the tuning.
Metrics validate(const Spec& spec, const Task& task, std::size_t folds, const Context& context) {
  const StageTimer timer(context, "validate");
  const CrossValidation validation(task, folds, "validation folds", context);
  HeldOut held_out{arma::mat(arma::size(task.labels)), arma::uchar_mat(arma::size(task.labels))};
  for (std::size_t fold = 0; fold < validation.folds(); ++fold) {
    context.progress("validating", fold, validation.folds());
    const Outcome outcome =
        run_task(spec, validation.fold_task(fold), {}, context.fork(context.seed()));
    for (const Index row : validation.hidden_rows(fold)) {
      held_out.scores.col(row) = outcome.scores.values.col(row);
      held_out.predictions.col(row) = outcome.predictions.col(row);
    }
  }
  return evaluate({task.labels, held_out.scores, held_out.predictions}, task.labelled(), context);
}

}  // namespace

Task prepare_task(const Dataset& dataset, const Split& split, const Registry& registry,
                  State& fitted, const Context& context) {
  Task task = visible_task(dataset, split);
  for (std::size_t view = 0; view < task.views.size(); ++view) {
    const Transforms transforms = create_transforms(dataset.sources[view].transforms, registry);
    fitted.put(std::to_string(view),
               fit_transforms(transforms, task.views[view], task.labels, context));
  }
  return task;
}

Outcome run_task(const Spec& given, const Task& task, const RunOptions& options,
                 const Context& context) {
  if (task.labels.is_zero() || task.labels.empty()) {
    throw InputError("no row is labelled, so there is nothing to learn from");
  }
  Spec spec = with_decision(given, task.multiclass);
  const Tuning tuning = spec.tuning();
  std::optional<CrossValidation> folds;
  Outcome outcome;
  if (!tuning.grid.empty()) {
    const StageTimer timer(context, "tune");
    const Tuned tuned =
        tune(spec, folds.emplace(task, tuning.folds, "tuning folds", context), context);
    spec = tuned.spec;
    outcome.tuned = tuned.values;
    outcome.tuned_score = tuned.score;
  }
  const Plan plan = spec.plan();
  Fit fit = plan.method->fit(task, options.keep_model, context);

  arma::mat held_out_scores;
  arma::mat held_out_labels;
  if (plan.decision->uses_held_out()) {
    const StageTimer timer(context, "tune");
    if (!folds) {
      folds.emplace(task, tuning.folds, "tuning folds", context);
    }
    held_out_scores = folds->held_out_scores(folds->score({plan.method}).front());
    held_out_labels = folds->labels();
  }
  const State decided = fit_decision(
      *plan.decision, {fit.scores.values, task.labels, held_out_scores, held_out_labels}, context);
  outcome.predictions = decide(*plan.decision, decided, fit.scores, task.labels);
  warn_of_empty_rows(fit.scores, outcome.predictions, task.labels, context);

  outcome.scores = std::move(fit.scores);
  outcome.convergence = fit.convergence;
  for (const View& view : task.views) {
    outcome.view_dimensions.push_back(view.features.dimensions());
  }
  outcome.objective = fit.objective;
  outcome.spec = filled_in(spec, context.seed());
  if (tuning.folds != Tuning().folds && plan.decision->uses_held_out()) {
    // Running the written spec must hold out the same folds.
    outcome.spec.set("tune", Value::map({{"folds", tuning.folds}}));
  }
  outcome.model.put("method", std::move(fit.state)).put("decision", decided);
  if (options.validate_folds > 0) {
    outcome.validation = validate(given, task, options.validate_folds, context);
  }
  return outcome;
}

Outcome run_spec(const Spec& spec, const Dataset& dataset, const Split& split,
                 const RunOptions& options, const Context& context) {
  if (options.keep_model) {
    check_can_be_saved(spec);
  }
  State transforms;
  const Task task = prepare_task(dataset, split, spec.registry(), transforms, context);
  Outcome outcome = run_task(spec, task, options, context);
  if (options.keep_model) {
    complete_model(outcome, dataset, task.labels, transforms, spec.registry());
  }
  Metrics metrics =
      evaluate({dataset.truth, outcome.scores.values, outcome.predictions}, split.test, context);
  if (metrics.rows > 0) {
    outcome.metrics = std::move(metrics);
  }
  return outcome;
}

}  // namespace hgl
