// Clusters, coordinates, suggested rows and completed sets, as files and for a terminal.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/output.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// A header and its first lines.
std::string table_start(std::vector<std::vector<std::string>> lines) {
  constexpr std::size_t max_lines = 31;
  const std::size_t left_out = lines.size() - std::min(lines.size(), max_lines);
  lines.resize(lines.size() - left_out);
  return align_columns(lines) + (left_out > 0 ? fmt::format("and {} more\n", left_out) : "");
}

/// `classes` has each cluster's rows by class.
std::string cluster_table(const std::vector<std::size_t>& sizes,
                          const std::vector<std::map<Index, std::size_t>>& classes,
                          const Dataset& dataset) {
  std::vector<std::vector<std::string>> lines{{"cluster", "rows"}};
  for (std::size_t number = 0; number < sizes.size(); ++number) {
    lines.push_back({std::to_string(number), std::to_string(sizes[number])});
    if (!classes[number].empty()) {
      const auto best = std::ranges::max_element(classes[number], {},
                                                 [](const auto& entry) { return entry.second; });
      lines.front() = {"cluster", "rows", "commonest class", "rows of it"};
      lines.back().insert(lines.back().end(), {printable(dataset.task.label_names[best->first]),
                                               std::to_string(best->second)});
    }
  }
  return table_start(std::move(lines));
}

}  // namespace

std::string report_clusters(const Clustering& clustering, bool is_proposed, const Dataset& dataset,
                            Outputs& outputs) {
  std::vector<std::size_t> sizes(clustering.count);
  std::vector<std::map<Index, std::size_t>> classes(clustering.count);
  // For each row with a class.
  std::vector<Index> found;
  std::vector<Index> truth;
  std::string csv = "id,cluster\n";
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    const Index number = clustering.of_instance[row];
    csv += fmt::format("{},{}\n", csv_cell(dataset.id(row)), number);
    ++sizes[number];
    if (dataset.task.multiclass && dataset.task.labels.n_rows > 0 &&
        dataset.task.labels.col(row).max() > 0) {
      found.push_back(number);
      truth.push_back(static_cast<Index>(dataset.task.labels.col(row).index_max()));
      ++classes[number][truth.back()];
    }
  }
  nlohmann::ordered_json figures{
      {"rows", dataset.rows()},
      {"count", clustering.count},
      {"proposed", is_proposed},
      {"components", clustering.components},
      {"sizes", sizes},
      {"eigenvalues", arma::conv_to<std::vector<double>>::from(clustering.eigenvalues)}};
  std::string text = fmt::format(
      "{} in {}{}\n\n{}", counted(dataset.rows(), "row"), counted(clustering.count, "cluster"),
      is_proposed ? ", as the spectrum proposes; --count sets another number" : "",
      cluster_table(sizes, classes, dataset));
  if (!truth.empty()) {
    const Agreement match = agreement(found, truth);
    figures["rows_with_class"] = truth.size();
    figures["adjusted_rand_index"] = match.adjusted_rand;
    figures["normalized_mutual_information"] = match.normalized_mutual_information;
    text += fmt::format(
        "\nAgainst the classes of {}: adjusted Rand index {:.3f}, normalized mutual information "
        "{:.3f}\n",
        counted(truth.size(), "row"), match.adjusted_rand, match.normalized_mutual_information);
  }
  outputs.put("clusters.csv", std::move(csv));
  outputs.put("clusters.json", figures.dump(2) + "\n");
  return text;
}

std::string report_picks(const std::vector<Pick>& picks, std::size_t labelled,
                         const Dataset& dataset, Outputs& outputs) {
  std::string csv = "id,gain\n";
  std::vector<std::vector<std::string>> lines{{"id", "gain"}};
  for (const Pick& pick : picks) {
    csv += fmt::format("{},{}\n", csv_cell(dataset.id(pick.instance)), pick.gain);
    lines.push_back({printable(dataset.id(pick.instance)), fmt::format("{:.3f}", pick.gain)});
  }
  outputs.put("suggestions.csv", std::move(csv));
  return fmt::format("{} to label next; {} of the {} have labels\n\n{}",
                     counted(picks.size(), "row"), labelled, dataset.rows(),
                     table_start(std::move(lines)));
}

std::string report_completions(const CompletionReport& report, const Dataset& dataset,
                               Outputs& outputs) {
  const bool are_scored = !report.scores.empty();
  std::string csv = are_scored ? "set,score\n" : "set,rank,id,score\n";
  std::vector<std::vector<std::string>> lines{{"set", are_scored ? "score" : "best rows"}};
  for (std::size_t at = 0; at < report.names.size(); ++at) {
    const std::string name = csv_cell(report.names[at]);
    std::string shown;
    if (are_scored) {
      const double score = report.scores[at];
      csv += name + (std::isnan(score) ? ",\n" : fmt::format(",{:.6g}\n", score));
      shown = std::isnan(score) ? "" : fmt::format("{:.3f}", score);
    }
    for (std::size_t rank = 0; !are_scored && rank < report.ranked[at].size(); ++rank) {
      const auto [row, score] = report.ranked[at][rank];
      csv += fmt::format("{},{},{},{:.6g}\n", name, rank + 1, csv_cell(dataset.id(row)), score);
      shown += rank < 5 ? (rank == 0 ? "" : ", ") + printable(dataset.id(row)) : "";
    }
    lines.push_back({printable(report.names[at]), shown.empty() ? "none" : shown});
  }
  std::string text;
  nlohmann::ordered_json figures{{"rows", dataset.rows()}, {"sets", report.names.size()}};
  if (!report.names.empty()) {
    outputs.put(are_scored ? "set_scores.csv" : "completions.csv", std::move(csv));
    text = fmt::format("{} among {}\n\n{}", counted(report.names.size(), "set"),
                       counted(dataset.rows(), "row"), table_start(std::move(lines)));
  }
  if (const Value* weights = report.results.find("weights")) {
    for (const auto& [name, weight] : weights->entries()) {
      figures["weights"][name] = weight.number();
    }
  }
  if (const std::optional<Metrics>& metrics = report.validation) {
    text += fmt::format("{}On {}, each shown without one member:\n", text.empty() ? "" : "\n",
                        counted(metrics->rows, "hidden hyperedge"));
    figures["validation"]["hyperedges"] = metrics->rows;
    for (const MetricInfo& info : metrics->infos) {
      figures["validation"][info.name] = metrics->values.at(info.name);
      text += fmt::format("  {:<22}{:.3f}\n", info.title, metrics->values.at(info.name));
    }
  }
  outputs.put("completions.json",
              figures.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  return text;
}

void write_coordinates(const arma::mat& coordinates, std::span<const Index> components,
                       const Dataset& dataset, OutputFile& file) {
  file.write(components.empty() ? "id" : "id,component");
  for (std::size_t axis = 1; axis <= coordinates.n_rows; ++axis) {
    file.write(fmt::format(",x{}", axis));
  }
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    file.write("\n" + csv_cell(dataset.id(row)) +
               (components.empty() ? "" : fmt::format(",{}", components[row])));
    for (std::size_t axis = 0; axis < coordinates.n_rows; ++axis) {
      file.write(fmt::format(",{}", coordinates(axis, row)));
    }
  }
  file.write("\n");
}

}  // namespace hgl
