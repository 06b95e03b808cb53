// The metrics that pool the cells of all labels.
#pragma once

#include <hgl/context.hpp>
#include <hgl/metrics.hpp>

namespace hgl {

/// micro_aupr.
void add_pooled_precision(const Judged& judged, std::span<const Index> rows, Metrics& metrics,
                          const Context& context);

/// log_loss, brier and calibration_error, if there are probabilities.
void add_probability_metrics(const Judged& judged, std::span<const Index> rows, Metrics& metrics);

}  // namespace hgl
