#include <hgl/held_out.hpp>
#include <hgl/toolkit/memory.hpp>

#include "support/cache.hpp"

namespace hgl {
namespace {

/// About how many methods a search fits on every fold.
double count_candidates(const Tuning& tuning) {
  double all = 1;
  double one_change = 1;
  for (const GridAxis& axis : tuning.grid) {
    if (!axis.is_of_decision()) {
      all *= static_cast<double>(axis.values.size());
      one_change += static_cast<double>(axis.values.size()) - 1;
    }
  }
  if (tuning.strategy == Tuning::Strategy::one_at_a_time) {
    // A later pass repeats most of the first.
    return std::min(all, tuning.passes > 1 ? 1.5 * one_change : one_change);
  }
  return tuning.strategy == Tuning::Strategy::random
             ? std::min(all, static_cast<double>(tuning.trials))
             : all;
}

}  // namespace

double tuning_memory(const Spec& spec, const Task& task, double one_fit, const Context& context) {
  const Tuning tuning = spec.tuning();
  const Plan plan = spec.plan();
  const bool holds_out =
      plan.calibration ||
      (plan.decision && plan.decision->suited_to(task.multiclass).traits().uses_held_out);
  if (tuning.grid.empty() && !holds_out) {
    return 0;
  }
  const auto labelled = static_cast<double>(task.labelled().size());
  const auto rows = static_cast<double>(task.instances());
  const double most = tuning.rows && task.hyperedges.empty() && task.graphs.empty()
                          ? static_cast<double>(*tuning.rows)
                          : rows;
  // Each fold leaves the scores of the labelled rows, and a prior those of all rows.
  const Value resolved = spec.resolved();
  const Value* prior = resolved.at("method").find("prior");
  const auto kept_rows = [&](double known, double others) {
    return known + (prior != nullptr && !prior->is_null() ? known + others : 0);
  };
  double kept = holds_out ? kept_rows(labelled, rows - labelled) : 0;
  if (!tuning.grid.empty()) {
    kept += count_candidates(tuning) *
            kept_rows(std::min(labelled, most), std::min(rows - labelled, most));
  }
  kept *= static_cast<double>(tuning.folds * task.labels.n_rows * sizeof(double));
  const std::size_t at_once =
      Folds::take_turns(task) ? 1 : std::min(context.threads(), tuning.folds);
  return std::min(kept, static_cast<double>(cache_budget())) +
         static_cast<double>(at_once - 1) * one_fit;
}

}  // namespace hgl
