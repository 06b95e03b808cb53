// The tables of a study, for people and for programs.
#pragma once

#include "study/summary.hpp"
#include "study/table.hpp"

namespace hgl {

/// Means with their intervals: a row a setting, or a row a method if nothing varies.
ResultTable means_table(const Panel& panel, const Comparison& comparison,
                        const StudyLayout& layout);
/// Every pair of methods at every setting.
ResultTable tests_table(const Panel& panel, const Comparison& comparison,
                        const StudyLayout& layout);
ResultTable ranks_table(const RankedMethods& ranked, const StudyLayout& layout);
/// The first metric's mean over each panel's settings.
ResultTable overview_table(const std::vector<Section>& sections, const StudyLayout& layout);

/// A row a finished run.
std::string results_csv(const StudyResults& results);
/// A row a pair of methods, setting and metric.
std::string tests_csv(const std::vector<Section>& sections, const StudyLayout& layout);

/// A run, in words: "ML-kNN on medical, train_ratio = 0.2, repeat 3".
std::string describe_run(const StudyLayout& layout, const StudyLayout::Block& block,
                         const StudyLayout::Entry& entry, std::size_t draw);

struct FailedRuns {
  std::string error;
  std::size_t count = 0;
  /// The first of them, in words.
  std::string example;
};

/// By cause.
std::vector<FailedRuns> failed_runs(const StudyResults& results);

}  // namespace hgl
