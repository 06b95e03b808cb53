// What `run`, `predict` and the commands that explore tell their user, in files and summaries.
#pragma once

#include <hgl/complete.hpp>
#include <hgl/explore.hpp>
#include <hgl/value.hpp>
#include <string>

#include "data/run/run.hpp"
#include "inspect/explain/explain.hpp"
#include "support/system/outputs.hpp"
#include "support/system/timing.hpp"

namespace hgl {

struct Report {
  const Dataset& dataset;
  /// The rows whose labels the method saw.
  std::size_t labelled = 0;
  const Outcome& outcome;
  /// Holds the messages and the time of each stage.
  const Context& context;
  /// If they were measured.
  std::vector<Importance> columns = {};
  Reasons reasons = {};
};

std::string report_json(const Report& report, double total_seconds);
std::string report_summary(const Report& report, double total_seconds);
/// For a run whose outcome has scores.
std::string report_html(const Report& report, const Split& split, const Registry& registry);

/// A fit's named figures and tables. Long tables are cut short, and a list is given by its count
/// and range.
std::string results_text(const Value& results);

/// For `run` and `predict`, whose results take each other's place.
void claim_results(const Path& folder, bool only_top, Outputs& outputs, bool with_page = false);

/// scores.csv, predictions.csv and any probabilities.csv, intervals.csv or sets.csv, or with `top`
/// just top.csv; then any held_out.csv, columns.csv and reasons.csv, spec.yaml and report.json.
/// `watch` has run since the start. `ranked` is for an outcome with no scores.
void write_results(const Report& report, const Stopwatch& watch, Outputs& outputs,
                   std::optional<std::size_t> top = {}, const TopLabels* ranked = nullptr);

/// For each new row, its strongest labelled neighbours and the views that link them.
void write_evidence(const Report& report, const Model& model, OutputFile& file);

struct CompletionReport {
  std::vector<std::string> names;
  Value results;
  /// One of these has an entry for each name.
  std::vector<Candidates> ranked = {};
  std::vector<double> scores = {};
  std::optional<Metrics> validation = {};
};

/// These three put their files in `outputs`, and return the text for a terminal.
std::string report_clusters(const Clustering& clustering, bool is_proposed, const Dataset& dataset,
                            Outputs& outputs);
std::string report_picks(const std::vector<Pick>& picks, std::size_t labelled,
                         const Dataset& dataset, Outputs& outputs);
std::string report_completions(const CompletionReport& report, const Dataset& dataset,
                               Outputs& outputs);

/// From dimensions × rows. `components` is empty, or has a number for each row.
void write_coordinates(const arma::mat& coordinates, std::span<const Index> components,
                       const Dataset& dataset, OutputFile& file);

}  // namespace hgl
