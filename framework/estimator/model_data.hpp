// What a Model holds, and the steps that fitting and predicting share.
#pragma once

#include <hgl/model.hpp>

#include "method/view_stages.hpp"

namespace hgl {

struct Model::Data {
  Spec spec;
  FitReport report;
  Prediction fitted;
  /// Laid out as in the file: "labels", "multiclass", "views", "decision", "calibration" if the
  /// spec has one, and "method" if its state was kept.
  State state;
};

/// The stage of FitOptions::view_transforms.
std::shared_ptr<const Stage> own_transforms(const std::vector<std::vector<Value>>& descriptions,
                                            std::size_t views, const Registry& registry);

/// Adds the probabilities, if the plan has a calibration, and decides.
Prediction conclude(const Plan& plan, const State& state, Scores scores, const Task& task,
                    const Context& context);

}  // namespace hgl
