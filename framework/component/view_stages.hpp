// The stages that the framework itself provides: transforms, view weights and joining.
#pragma once

#include <hgl/method.hpp>

namespace hgl {

using Transforms = std::vector<std::shared_ptr<const Transform>>;

/// Fits each transform in turn on the rows that have a view. One list serves all views, or else
/// there is one for each. Its state has a part for each view, named by its number.
std::shared_ptr<const Stage> transform_stage(std::vector<Transforms> by_view);
/// From a map of view names to weights.
std::shared_ptr<const Stage> view_weight_stage(Value weights);
std::shared_ptr<const Stage> join_stage();

/// stage->fit(), with what Task::with_labels() needs to run it again.
Staged fit_stage(const std::shared_ptr<const Stage>& stage, Task task, bool keep_state,
                 const Context& context);

std::vector<Index> rows_with_no_view(const Task& task);

/// The features of the rows that have a view, with zero columns put back for the others.
Features with_missing_rows(const Features& present, const View& view);

}  // namespace hgl
