#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>

#include "estimator/steps.hpp"
#include "support/system/timing.hpp"

namespace hgl {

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
  Prediction& held = validation.held_out;
  Folds::FoldScores scores;
  for (Index fold = 0; fold < division.size(); ++fold) {
    context.progress("validating", fold, division.size());
    const Task rest = division.task_without(fold);
    if (rest.labelled().empty()) {
      throw InputError("cross-validation needs at least 2 positives, in different groups");
    }
    const Model model =
        fit(spec, rest, {false, options.view_transforms}, context.fork(context.seed()));
    scores.push_back(std::make_shared<Scores>(scores_of(model.fitted().scores, rows)));
    const auto take = [&](auto& into, const auto& from) {
      into.resize(from.n_rows, from.empty() ? 0 : rows.size());
      for (const Index place : division.hidden(fold)) {
        validation.folds[place] = fold;
        if (!from.empty()) {
          into.col(place) = from.col(rows[place]);
        }
      }
    };
    take(held.predictions, model.fitted().predictions);
    take(held.sets, model.fitted().sets);
    take(held.low, model.fitted().low);
    take(held.high, model.fitted().high);
  }
  held.scores = division.pool(scores);
  validation.metrics = evaluate(held.against(division.labels(), task.kind()),
                                first_numbers(rows.size()), spec.registry(), context);
  return validation;
}

}  // namespace hgl
