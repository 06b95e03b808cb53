// Kernel ridge regression in which the kernel is the mean of the views' similarities.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::kernels {

/// Whether all views hold similarities, and the labelled rows are few enough for a dense solve.
bool has_given_kernel(const Task& task);

/// With no ridge, the best by leave-one-out. A row with no view is not reached.
Fit fit_given_kernel(const Task& task, std::optional<double> ridge, const Context& context);
Scores given_kernel_scores(const State& state, const Task& task);

}  // namespace hgl::kernels
