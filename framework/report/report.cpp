#include "report/report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/checks.hpp"
#include "core/text.hpp"
#include "report/results_text.hpp"

namespace hgl {
namespace {

using ReportJson = nlohmann::ordered_json;

constexpr std::array closing_keys{"seconds", "warnings", "notes", "versions"};

ReportJson json_of(const Value& value) {
  if (value.is_scalar()) {
    const ReportJson typed = ReportJson::parse(value.text(), nullptr, false);
    return typed.is_number() || typed.is_boolean() ? typed : ReportJson(value.text());
  }
  ReportJson json;
  if (value.is_list()) {
    json = ReportJson::array();
    for (const Value& item : value.items()) {
      json.push_back(json_of(item));
    }
  } else if (value.is_map()) {
    json = ReportJson::object();
    for (const auto& [key, entry] : value.entries()) {
      json[key] = json_of(entry);
    }
  }
  return json;
}

ReportJson json_of(const Metrics& metrics) {
  ReportJson json;
  for (const MetricInfo& info : metric_infos()) {
    if (metrics.values.contains(info.name)) {
      json[info.name] = metrics.values.at(info.name);
    }
  }
  json["macro_auc_labels"] = metrics.auc_labels;
  json["rows"] = metrics.rows;
  return json;
}

ReportJson json_by_label(const Metrics& metrics, const std::vector<std::string>& names) {
  ReportJson json = ReportJson::array();
  for (std::size_t label = 0; label < names.size(); ++label) {
    const LabelMetrics& one = metrics.by_label[label];
    json.push_back({{"label", names[label]},
                    {"known", one.known},
                    {"positives", one.positives},
                    {"precision", one.precision},
                    {"recall", one.recall},
                    {"f1", one.f1},
                    {"auc", one.auc}});
  }
  return json;
}

std::string figure_text(double value) {
  return std::isnan(value) ? "-" : fmt::format("{:.4f}", value);
}

/// In two columns.
std::string metrics_table(const Metrics& metrics) {
  std::vector<std::vector<std::string>> cells;
  for (const MetricInfo& info : metric_infos()) {
    if (metrics.values.contains(info.name)) {
      const bool is_partial =
          info.name == "macro_auc" && metrics.auc_labels < metrics.by_label.size();
      cells.push_back({"  " + info.title +
                           (is_partial ? " (" + counted(metrics.auc_labels, "label") + ")" : ""),
                       figure_text(metrics.values.at(info.name))});
    }
  }
  const std::size_t height = (cells.size() + 1) / 2;
  for (std::size_t i = height; i < cells.size(); ++i) {
    cells[i - height].insert(cells[i - height].end(), cells[i].begin(), cells[i].end());
  }
  cells.resize(height);
  return align_columns(cells, 4);
}

std::string label_table(const Metrics& metrics, const std::vector<std::string>& names) {
  std::vector<std::vector<std::string>> cells{
      {"  label", "positives", "precision", "recall", "F1", "AUC"}};
  for (std::size_t label = 0; label < names.size(); ++label) {
    const LabelMetrics& one = metrics.by_label[label];
    cells.push_back({"  " + names[label], std::to_string(one.positives), figure_text(one.precision),
                     figure_text(one.recall), figure_text(one.f1), figure_text(one.auc)});
  }
  return align_columns(cells);
}

std::string describe_data(const Report& report) {
  const Dataset& dataset = report.dataset;
  std::vector<std::string> views;
  for (std::size_t view = 0; view < dataset.views.size(); ++view) {
    views.push_back(fmt::format("{} ({})", dataset.views[view].name,
                                counted(report.outcome.view_dimensions[view], "feature")));
  }
  const std::size_t labels = dataset.label_names.size();
  return fmt::format(
      "Data    {}: {} ({} labelled), {}\nViews   {}\n", printable(dataset.name),
      counted(dataset.rows(), "row"), report.labelled,
      dataset.multiclass ? counted(labels, "class", "classes") : counted(labels, "label"),
      list_names(views, 6));
}

}  // namespace

std::string report_json(const Report& report, double total_seconds) {
  const Dataset& dataset = report.dataset;
  const Outcome& outcome = report.outcome;
  ReportJson json;
  json["data"] = {{"name", dataset.name},          {"rows", dataset.rows()},
                  {"labelled", report.labelled},   {"labels", dataset.label_names.size()},
                  {"views", ReportJson::object()}, {"unreached", outcome.scores.unreached.size()}};
  for (std::size_t view = 0; view < dataset.views.size(); ++view) {
    json["data"]["views"][dataset.views[view].name] = report.outcome.view_dimensions[view];
  }
  if (outcome.metrics) {
    json["metrics"] = json_of(*outcome.metrics);
    json["by_label"] = json_by_label(*outcome.metrics, dataset.label_names);
  }
  if (outcome.validation) {
    json["validation"] = {
        {"metrics", json_of(outcome.validation->metrics)},
        {"by_label", json_by_label(outcome.validation->metrics, dataset.label_names)}};
  }
  if (outcome.tuned_score) {
    json["tuning"] = {{"values", json_of(outcome.tuned)}, {"score", *outcome.tuned_score}};
  }
  if (const auto& convergence = outcome.convergence) {
    json["solver"] = {{"converged", convergence->converged},
                      {"iterations", convergence->iterations},
                      {"residual", convergence->residual},
                      {"objective", outcome.objective.value_or(arma::datum::nan)}};
  }
  if (outcome.results.is_map()) {
    for (const auto& [name, result] : outcome.results.entries()) {
      const bool is_taken = json.contains(name) || std::ranges::count(closing_keys, name) > 0;
      json[is_taken ? "method " + name : name] = json_of(result);
    }
  }
  for (const char* stage :
       {"read", "transform", "tune", "prior", "graph", "solve", "validate", "write"}) {
    json["seconds"][stage] = report.context.seconds(stage);
  }
  json["seconds"]["total"] = total_seconds;
  json["warnings"] = report.context.warnings();
  json["notes"] = report.context.notes();
  json["versions"] = {{"hgl", version()},
                      {"format", format_version},
                      {"armadillo", arma::arma_version::as_string()}};
  return json.dump(2, ' ', false, ReportJson::error_handler_t::replace) + "\n";
}

std::string report_summary(const Report& report, double total_seconds) {
  const Outcome& outcome = report.outcome;
  std::string text = describe_data(report);
  text += fmt::format("Method  {}, deciding by {}\n", outcome.spec.at("method").at("type").text(),
                      outcome.spec.at("decision").at("type").text());
  if (outcome.tuned_score) {
    const char* title = "Tuned ";
    for (const auto& [key, value] : outcome.tuned.entries()) {
      text +=
          fmt::format("{}  {} = {}\n", std::exchange(title, "      "), printable(key), value.str());
    }
  }
  if (const auto& convergence = outcome.convergence) {
    text += fmt::format("Solver  {} after {}, residual {:.1e}\n",
                        convergence->converged ? "converged" : "stopped short",
                        counted(convergence->iterations, "iteration"), convergence->residual);
  }
  text += fmt::format("Time    {:.2f} s\n", total_seconds);
  Value results = outcome.results;
  if (results.is_map()) {
    results.erase("decision");  // thresholds are for report.json
  }
  text += results_text(results);
  if (outcome.metrics) {
    text += fmt::format("\nOn {}:\n{}", counted(outcome.metrics->rows, "test row"),
                        metrics_table(*outcome.metrics));
  }
  if (outcome.validation) {
    text += fmt::format("\nCross-validated on {}:\n{}\n{}",
                        counted(outcome.validation->metrics.rows, "labelled row"),
                        metrics_table(outcome.validation->metrics),
                        label_table(outcome.validation->metrics, report.dataset.label_names));
  }
  return text;
}

}  // namespace hgl
