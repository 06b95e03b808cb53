// The metrics that pool the cells of all labels.
#pragma once

#include <hgl/context.hpp>
#include <hgl/metrics.hpp>

namespace hgl {

/// From the positives' scores in rising order. Entry i of `negatives` counts those that score at
/// least as high as exactly i positives.
double average_precision(const std::vector<double>& positives,
                         const std::vector<std::size_t>& negatives);

/// micro_aupr.
void add_pooled_precision(const Judged& judged, std::span<const Index> rows, Metrics& metrics,
                          const Context& context);

/// log_loss, brier and calibration_error, if there are probabilities.
void add_probability_metrics(const Judged& judged, std::span<const Index> rows, Metrics& metrics);

}  // namespace hgl
