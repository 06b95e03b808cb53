// What a Model holds, and the steps that fitting and predicting share.
#pragma once

#include <hgl/model.hpp>

#include "component/view_stages.hpp"

namespace hgl {

struct Model::Data {
  Spec spec;
  FitReport report;
  Prediction fitted;
  /// Laid out as in the file: "labels", "fitted labels", "multiclass", "views", "decision",
  /// "calibration" if the spec has one, and "method" and "edges" if its state was kept.
  State state;
};

/// The stage of FitOptions::view_transforms.
std::shared_ptr<const Stage> own_transforms(const std::vector<std::vector<Value>>& descriptions,
                                            std::size_t views, const Registry& registry);

/// What a model keeps of the data's edges. match_edges() checks that new rows bring theirs, and
/// finds the fitted hyperedges among them.
State remember_edges(const Task& task, bool are_used);
void match_edges(const State& edges, Task& fresh);

/// The task with only the labels that a model fits: a class with no labelled row is left out, or it
/// would change the others' scores.
Task with_fitted_labels(const State& state, Task task);

/// Adds the probabilities, if the plan has a calibration, and decides. The scores are those of the
/// fitted labels, and the result has all.
Prediction conclude(const Plan& plan, const State& state, Scores scores, const Task& task,
                    const Context& context);

}  // namespace hgl
