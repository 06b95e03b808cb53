// How well a run did on rows whose labels it had not seen, with intervals and beside two baselines.
#pragma once

#include "data/run/run.hpp"

namespace hgl {

/// NaN for what cannot be had.
struct AppraisedMetric {
  MetricInfo info;
  double value = arma::datum::nan;
  /// The 95% interval.
  double low = arma::datum::nan;
  double high = arma::datum::nan;
  /// Of ridge regression on the same columns, and of always giving the usual answer.
  double linear = arma::datum::nan;
  double usual = arma::datum::nan;
};

struct Appraisal {
  enum class Source { none, test_rows, validation, own_folds };

  Source source = Source::none;
  /// Of all the rows that could be judged, a sample is.
  std::size_t available = 0;
  arma::mat truth = {};
  Prediction prediction = {};
  /// The one that says most comes first.
  std::vector<AppraisedMetric> metrics = {};
  /// If the linear model learned from a sample of the labelled rows, how many.
  std::size_t linear_rows = 0;
};

Appraisal appraise(const Outcome& outcome, const Dataset& dataset, const Split& split,
                   const Registry& registry, const Context& context);

/// AUC, average precision, sensitivity, specificity, precision and F1.
std::vector<std::pair<MetricInfo, double>> yes_no_figures(const LabelMetrics& label);

}  // namespace hgl
