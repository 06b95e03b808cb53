// The files that `run` and `predict` write.
#pragma once

#include <list>

#include "core/files.hpp"
#include "core/timing.hpp"
#include "report/report.hpp"
#include "run/model.hpp"

namespace hgl {

/// Files that replace earlier ones together, and only once all are written.
class OutputSet {
 public:
  OutputFile& add(const Path& target) { return files_.emplace_back(target); }
  void commit();

 private:
  std::list<OutputFile> files_;
};

/// scores.csv, predictions.csv, spec.yaml and report.json. `watch` has run since the start.
void write_results(const Report& report, const Stopwatch& watch, const Path& folder,
                   OutputSet& files);

/// For each new row, its strongest labelled neighbours and the views that link them.
void write_evidence(const Report& report, const Model& model, OutputFile& file);

}  // namespace hgl
