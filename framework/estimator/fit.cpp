#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>
#include <hgl/targets.hpp>

#include "component/guard.hpp"
#include "core/timing.hpp"
#include "estimator/decide.hpp"
#include "estimator/model_data.hpp"
#include "estimator/task_checks.hpp"
#include "estimator/tuning.hpp"
#include "spec/params.hpp"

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

void require_labels(const Task& task, const Context& context) {
  if (task.labels.is_zero() || task.labels.empty()) {
    throw InputError("no row is labelled, so there is nothing to learn from");
  }
  if (std::ranges::none_of(task.labels, [](double y) { return y < 0; })) {
    context.warn(
        presumed_negatives(task.labels)
            ? "no negatives were given: every known cell is positive. Tuning, thresholds, "
              "validation and centred targets take the unknown cells of labelled rows as negative"
            : "no negatives were given: every labelled row has every label, so nothing tells "
              "the rows apart; label some rows that lack one");
  }
}

HeldOut held_out_of(const Method& method, const Fit& fit, const Task& task, std::size_t folds,
                    const Context& context) {
  const StageTimer timer(context, "tune");
  std::vector<Index> rows = task.labelled();
  if (!fit.held_out && rows.size() > 1) {
    return held_out(method, task, context, folds);
  }
  if (!fit.held_out) {
    context.warn("one labelled row leaves none to hold out, so its own scores stand in");
  }
  const arma::mat labels = columns_of(task.labels, rows);
  Scores scores = fit.held_out ? *fit.held_out : scores_of(fit.scores, rows);
  return {std::move(rows), presumed_negatives(labels).value_or(labels), std::move(scores)};
}

}  // namespace

/// One fit, step by step.
class Estimator {
 public:
  Estimator(const Spec& spec, Task task, const FitOptions& options, const Context& context)
      : task_(checked_task(std::move(task))),
        spec_(with_default_decision(spec, task_.multiclass)),
        tuning_(spec.tuning()),
        options_(options),
        context_(context) {}

  Model fit() && {
    require_labels(task_, context_);
    transform_views();
    tune_spec();
    spec_ = with_decision(spec_, task_.multiclass);
    const Plan plan = spec_.plan();
    const bool keeps = options_.keep_state && !plan.method->cannot_predict();
    Fit fit = plan.method->fit(task_, keeps, context_);
    if (keeps) {
      state_.put("method", std::move(fit.state));
    }
    report_.spec = filled_in(spec_, context_.seed());
    report_.convergence = fit.convergence;
    report_.objective = fit.objective;
    report_.results = std::move(fit.results);
    fit_calibration_and_decision(plan, fit);
    Prediction fitted = conclude(plan, state_, std::move(fit.scores), task_, context_);
    report_.warnings = context_.warnings();
    state_.put("labels", task_.label_names).put("multiclass", task_.multiclass ? 1.0 : 0.0);
    return {std::make_shared<Model::Data>(Model::Data{Spec(report_.spec, spec_.registry()), report_,
                                                      std::move(fitted), std::move(state_)}),
            State()};
  }

 private:
  void transform_views() {
    const std::vector<View> raw = task_.views;
    Staged staged = own_transforms(options_.view_transforms, raw.size(), spec_.registry())
                        ->fit(std::move(task_), true, context_);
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
      report_.view_dimensions.push_back(task_.views[view].features.dimensions());
    }
    state_.put("views", std::move(views));
  }

  void tune_spec() {
    if (tuning_.grid.empty()) {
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
    if (plan.calibration || decision.uses_held_out()) {
      held = held_out_of(*plan.method, fit, task_, tuning_.folds, context_);
      if (tuning_.folds != Tuning().folds) {
        // Running the written spec must hold out the same folds.
        report_.spec.set("tune", Value::map({{"folds", tuning_.folds}}));
      }
    }
    if (const auto& calibration = plan.calibration) {
      state_.put("calibration", guarded(calibration->type(), [&] {
                   return calibration->fit(held.scores.values, held.labels, task_.multiclass,
                                           context_);
                 }));
    }
    if (!decision.uses_held_out()) {
      held = {};
    }
    const State decided = fit_decision(
        decision,
        {fit.scores.values, task_.labels, held.scores.values, held.labels, task_.multiclass},
        context_);
    state_.put("decision", decided);
    const Value learned =
        guarded(decision.type(), [&] { return decision.results(decided, task_.label_names); });
    if (!learned.is_null()) {
      report_.results.set("decision", learned);
    }
  }

  Task task_;
  Spec spec_;
  Tuning tuning_;
  const FitOptions& options_;
  const Context& context_;
  FitReport report_;
  State state_;
};

Model fit(const Spec& spec, Task task, const FitOptions& options, const Context& context) {
  const SerialBlas serial;
  return Estimator(spec, std::move(task), options, context).fit();
}

Validation cross_validate(const Spec& spec, Task task, std::size_t folds, const FitOptions& options,
                          const Context& context) {
  if (folds < 2) {
    throw InputError("cross-validation needs at least 2 folds");
  }
  const StageTimer timer(context, "validate");
  task = checked_task(std::move(task));
  const Folds division(task, folds, context, "validation folds");
  const std::vector<Index>& rows = division.rows();
  Validation validation{rows, std::vector<Index>(rows.size())};
  arma::uchar_mat& predictions = validation.held_out.predictions;
  predictions.set_size(arma::size(division.labels()));
  Folds::FoldScores scores;
  for (Index fold = 0; fold < division.size(); ++fold) {
    context.progress("validating", fold, division.size());
    const Model model = fit(spec, division.task_without(fold), {false, options.view_transforms},
                            context.fork(context.seed()));
    scores.push_back(std::make_shared<Scores>(scores_of(model.fitted().scores, rows)));
    for (const Index place : division.hidden(fold)) {
      validation.folds[place] = fold;
      predictions.col(place) = model.fitted().predictions.col(rows[place]);
    }
  }
  validation.held_out.scores = division.pool(scores);
  validation.metrics =
      evaluate(validation.held_out.against(division.labels()), first_numbers(rows.size()), context);
  return validation;
}

Task transformed_task(Task task, const FitOptions& options, const Registry& registry,
                      const Context& context) {
  task = checked_task(std::move(task));
  const auto stage = own_transforms(options.view_transforms, task.views.size(), registry);
  return stage->fit(std::move(task), false, context).task;
}

}  // namespace hgl
