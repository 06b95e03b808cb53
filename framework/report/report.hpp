// What a run tells its user: report.json and the summary.
#pragma once

#include <hgl/value.hpp>
#include <string>

#include "data/run/run.hpp"

namespace hgl {

struct Report {
  const Dataset& dataset;
  /// The rows whose labels the method saw.
  std::size_t labelled = 0;
  const Outcome& outcome;
  /// Holds the messages and the time of each stage.
  const Context& context;
};

std::string report_json(const Report& report, double total_seconds);
std::string report_summary(const Report& report, double total_seconds);

/// A fit's named figures and tables. Long tables are cut short, and a list is given by its count
/// and range.
std::string results_text(const Value& results);

}  // namespace hgl
