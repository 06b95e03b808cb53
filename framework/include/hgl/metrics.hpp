// How good scores and predictions are. Cells whose truth is unknown are left out.
#pragma once

#include <armadillo>
#include <hgl/api.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace hgl {

struct MetricInfo {
  /// As in report.json, results.csv and `tune.metric`.
  std::string name;
  std::string title;
  bool higher_is_better = true;
};

/// Every metric, in the order of reports.
HGL_API const std::vector<MetricInfo>& metric_infos();

struct LabelMetrics {
  std::size_t known = 0;
  std::size_t positives = 0;
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  /// NaN for a label with one class.
  double auc = 0;
  /// The area under the label's precision-recall curve; NaN with no positive.
  double average_precision = 0;
  std::size_t true_positives = 0;
  std::size_t false_positives = 0;
};

struct Metrics {
  /// By name. One that is undefined on these rows is absent.
  std::map<std::string, double> values;
  /// The rows with any known truth.
  std::size_t rows = 0;
  /// The labels with both classes, which macro AUC covers.
  std::size_t auc_labels = 0;
  std::vector<LabelMetrics> by_label;
};

/// What is judged. All are labels × rows.
struct Judged {
  const arma::mat& truth;
  const arma::mat& scores;
  const arma::uchar_mat& predictions;
  /// Null or empty if there are none.
  const arma::mat* probabilities = nullptr;
  /// Whether each row has one class. One that denies every label then has a class with no scores,
  /// which counts as a miss.
  bool multiclass = false;
};

class Context;

HGL_API Metrics evaluate(const Judged& judged, std::span<const Index> rows, const Context& context);
/// One metric without the cost of the others; NaN if it is undefined.
HGL_API double evaluate(const std::string& metric, const Judged& judged,
                        std::span<const Index> rows, const Context& context);

}  // namespace hgl
