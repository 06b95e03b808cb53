// All that a study shows: results.csv, tests.csv, report.html, figures/ and tables/.
#pragma once

#include <hgl/context.hpp>

#include "study/results.hpp"
#include "support/system/outputs.hpp"

namespace hgl {

/// Before the runs: refuses if the report would replace a user's file, or one that a description
/// came from or names.
Outputs claim_report(const Path& folder, const std::vector<Value>& descriptions = {},
                     const Path& data_dir = {});

/// Returns the main tables, for a terminal. What the report lacks is told to the context.
std::string write_report(StudyResults results, Outputs& outputs, const Context& context);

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
