// The metrics by name, which specs choose from.
#pragma once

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
inline const std::vector<MetricInfo>& metric_infos() {
  static const std::vector<MetricInfo> infos{
      {"f1", "F1"},
      {"accuracy", "accuracy"},
      {"micro_f1", "micro F1"},
      {"macro_f1", "macro F1"},
      {"hamming_loss", "Hamming loss", false},
      {"subset_accuracy", "subset accuracy"},
      {"ranking_loss", "ranking loss", false},
      {"one_error", "one-error", false},
      {"coverage", "coverage", false},
      {"average_precision", "average precision"},
      {"macro_auc", "macro AUC"},
      {"no_label", "rows with no label", false},
  };
  return infos;
}

}  // namespace hgl
