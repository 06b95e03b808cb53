// The files that `run` and `predict` write.
#pragma once

#include <list>

#include "data/run/model.hpp"
#include "report/report.hpp"
#include "support/system/outputs.hpp"
#include "support/system/timing.hpp"

namespace hgl {

/// Files that replace earlier ones together, and only once all are written.
class OutputSet {
 public:
  OutputFile& add(const Path& target) { return files_.emplace_back(target); }
  void commit();

 private:
  std::list<OutputFile> files_;
};

/// Each row's best labels, best first. Both are ranks × rows.
struct TopLabels {
  arma::Mat<Index> labels;
  arma::mat scores;
};

/// For `run` and `predict`, whose results take each other's place.
void claim_results(const Path& folder, bool only_top, Outputs& outputs);

/// scores.csv, predictions.csv and any probabilities.csv, or with `top` just top.csv; then any
/// held_out.csv, spec.yaml and report.json. `watch` has run since the start. `ranked` is for an
/// outcome with no scores.
void write_results(const Report& report, const Stopwatch& watch, Outputs& outputs,
                   std::optional<std::size_t> top = {}, const TopLabels* ranked = nullptr);

/// For each new row, its strongest labelled neighbours and the views that link them.
void write_evidence(const Report& report, const Model& model, OutputFile& file);

}  // namespace hgl
