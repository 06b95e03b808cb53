// The files that `run`, `predict`, `cluster`, `embed` and `suggest` write.
#pragma once

#include <hgl/explore.hpp>

#include "data/run/run.hpp"
#include "report/report.hpp"
#include "support/system/outputs.hpp"
#include "support/system/timing.hpp"

namespace hgl {

/// For `run` and `predict`, whose results take each other's place.
void claim_results(const Path& folder, bool only_top, Outputs& outputs);

/// scores.csv, predictions.csv and any probabilities.csv, or with `top` just top.csv; then any
/// held_out.csv, spec.yaml and report.json. `watch` has run since the start. `ranked` is for an
/// outcome with no scores.
void write_results(const Report& report, const Stopwatch& watch, Outputs& outputs,
                   std::optional<std::size_t> top = {}, const TopLabels* ranked = nullptr);

/// For each new row, its strongest labelled neighbours and the views that link them.
void write_evidence(const Report& report, const Model& model, OutputFile& file);

/// These two put their files in `outputs`, and return the text for a terminal.
std::string report_clusters(const Clustering& clustering, bool is_proposed, const Dataset& dataset,
                            Outputs& outputs);
std::string report_picks(const std::vector<Pick>& picks, std::size_t labelled,
                         const Dataset& dataset, Outputs& outputs);

/// From dimensions × rows. `components` is empty, or has a number for each row.
void write_coordinates(const arma::mat& coordinates, std::span<const Index> components,
                       const Dataset& dataset, OutputFile& file);

}  // namespace hgl
