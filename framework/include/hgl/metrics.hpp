// How good scores and predictions are. Cells whose truth is unknown are left out.
#pragma once

#include <armadillo>
#include <hgl/component.hpp>
#include <hgl/context.hpp>
#include <hgl/targets.hpp>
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
  bool needs_probabilities = false;
  /// The framework sets it, from the metric's traits.
  bool of_values = false;
};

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
  /// Of every figure that applies to these targets, in the order of reports.
  std::vector<MetricInfo> infos;
};

/// What is judged. All are labels × rows.
struct Judged {
  const arma::mat& truth;
  const arma::mat& scores;
  const arma::uchar_mat& predictions;
  /// Null or empty if there are none.
  const arma::mat* probabilities = nullptr;
  /// A row of classes that denies them all has a class with no scores, which counts as a miss.
  TargetKind kind = TargetKind::labels;
  /// The ends of the values' intervals; null or empty if there are none.
  const arma::mat* low = nullptr;
  const arma::mat* high = nullptr;
};

/// Some figures that one pass gives. Every loaded one appears in reports and studies, and can be
/// tuned on. With Traits::takes_values it judges values, and else labels and classes.
class HGL_API Metric : public Component {
 public:
  static constexpr Kind kind = Kind::metric;

  virtual std::vector<MetricInfo> figures() const = 0;
  /// Sets each figure that is defined on these rows. If `only` names one, it may skip the others.
  virtual void measure(const Judged& judged, std::span<const Index> rows, const std::string& only,
                       Metrics& metrics, const Context& context) const = 0;
};

/// The figures of every metric, in the order of reports.
HGL_API std::vector<MetricInfo> metric_infos(const Registry& registry);

/// All figures, or at least the one that `only` names.
HGL_API Metrics evaluate(const Judged& judged, std::span<const Index> rows,
                         const Registry& registry, const Context& context,
                         const std::string& only = {});

}  // namespace hgl
