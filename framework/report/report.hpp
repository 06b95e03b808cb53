// What a run tells its user: report.json and the summary.
#pragma once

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

}  // namespace hgl
