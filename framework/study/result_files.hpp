// A study's runs and tests, for programs.
#pragma once

#include "study/summary.hpp"

namespace hgl {

/// A row a finished run.
std::string results_csv(const StudyResults& results);
/// A row a tested pair, setting and metric.
std::string tests_csv(const std::vector<Section>& sections, const StudyLayout& layout);

/// Runs that have no result for one reason.
struct RunsWithCause {
  std::string error;
  std::size_t count = 0;
  /// The first of them, in words: "ML-kNN on medical, train_ratio = 0.2, repeat 3".
  std::string example;

  /// The example, "and 4 other runs".
  std::string where() const;
};

std::vector<RunsWithCause> failed_runs(const StudyResults& results);
std::vector<RunsWithCause> inapplicable_runs(const StudyResults& results);

}  // namespace hgl
