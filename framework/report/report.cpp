#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "inspect/appraisal.hpp"
#include "report/output.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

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

std::optional<std::size_t> positive_label(const Metrics& metrics, const Report& report) {
  const std::vector<LabelMetrics>& labels = metrics.by_label;
  // Rows of a class that the model never saw make a third.
  if (labels.empty() || labels.size() > 2 ||
      (labels.size() == 2 && (!report.dataset.task.multiclass ||
                              labels[0].positives + labels[1].positives < metrics.rows))) {
    return std::nullopt;
  }
  return report.outcome.positive.value_or(labels.front().positives <= labels.back().positives ? 0
                                                                                              : 1);
}

std::size_t true_negatives(const LabelMetrics& label) {
  return label.known - label.positives - label.false_positives;
}

struct ShownMetric {
  std::string name;
  /// Empty if it is for report.json alone.
  std::string title;
  double value = 0;
};

std::vector<ShownMetric> shown_metrics(const Metrics& metrics,
                                       std::optional<std::size_t> positive) {
  std::vector<ShownMetric> shown;
  if (positive) {
    for (const auto& [info, value] : yes_no_figures(metrics.by_label[*positive])) {
      shown.push_back({info.name, info.title, value});
    }
  }
  // What still says something of a yes-or-no task, and whether it is news to the summary.
  static const std::map<std::string, bool> of_one_label{
      {"accuracy", true},      {"macro_f1", false},
      {"hamming_loss", false}, {"subset_accuracy", false},
      {"macro_auc", false},    {"log_loss", true},
      {"brier", true},         {"calibration_error", true},
      {"micro_f1", false},     {"micro_aupr", false},
      {"no_label", false}};
  for (const MetricInfo& info : metrics.infos) {
    if (!metrics.values.contains(info.name) || (positive && !of_one_label.contains(info.name))) {
      continue;
    }
    std::string title = positive && !of_one_label.at(info.name) ? "" : info.title;
    if (!positive && info.name == "macro_auc" && metrics.auc_labels < metrics.by_label.size()) {
      title += " (" + counted(metrics.auc_labels, "label") + ")";
    }
    shown.push_back({info.name, title, metrics.values.at(info.name)});
  }
  return shown;
}

ReportJson counts_json(const LabelMetrics& label) {
  return {{"true_positives", label.true_positives},
          {"false_negatives", label.positives - label.true_positives},
          {"false_positives", label.false_positives},
          {"true_negatives", true_negatives(label)}};
}

/// For each of several values, its name and its own figures.
ReportJson by_value(const Metrics& metrics, const std::vector<std::string>& names) {
  ReportJson all;
  for (std::size_t target = 0; target < names.size(); ++target) {
    all.push_back({{"value", names[target]}});
    for (const MetricInfo& info : metrics.infos) {
      const auto found = metrics.values.find(fmt::format("{} {}", info.name, target));
      all.back()[info.name] = found == metrics.values.end() ? arma::datum::nan : found->second;
    }
  }
  return all;
}

/// Sets `metrics`, and `by_label` or `by_value`.
void add_metrics(const Metrics& metrics, const Report& report, ReportJson& json) {
  const Dataset& dataset = report.dataset;
  const std::optional<std::size_t> positive = positive_label(metrics, report);
  ReportJson whole = ReportJson::object();
  for (const ShownMetric& metric : shown_metrics(metrics, positive)) {
    whole[metric.name] = metric.value;
  }
  if (positive) {
    whole["positive"] = dataset.task.label_names[*positive];
    whole.update(counts_json(metrics.by_label[*positive]));
  }
  if (!dataset.task.continuous) {
    whole["macro_auc_labels"] = metrics.auc_labels;
  }
  whole["rows"] = metrics.rows;
  json["metrics"] = whole;
  if (dataset.task.continuous && dataset.task.label_names.size() > 1) {
    json["by_value"] = by_value(metrics, dataset.task.label_names);
  }
  for (std::size_t label = 0; label < metrics.by_label.size(); ++label) {
    const LabelMetrics& one = metrics.by_label[label];
    json["by_label"].push_back({{"label", dataset.task.label_names[label]},
                                {"known", one.known},
                                {"positives", one.positives},
                                {"precision", one.precision},
                                {"recall", one.recall},
                                {"f1", one.f1},
                                {"auc", one.auc},
                                {"average_precision", one.average_precision}});
  }
}

std::string figure_text(double value) {
  return std::isnan(value) ? "-" : fmt::format("{:.4f}", value);
}

/// In two columns.
std::string metrics_table(const std::vector<ShownMetric>& metrics) {
  std::vector<std::vector<std::string>> cells;
  for (const ShownMetric& metric : metrics) {
    if (!metric.title.empty()) {
      cells.push_back({"  " + metric.title, figure_text(metric.value)});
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

std::string value_table(const Metrics& metrics, const std::vector<std::string>& names) {
  std::vector<std::vector<std::string>> cells{{"  value"}};
  std::ranges::transform(metrics.infos, std::back_inserter(cells[0]), &MetricInfo::title);
  for (const ReportJson& own : by_value(metrics, names)) {
    cells.push_back({"  " + printable(own["value"].get<std::string>())});
    for (const MetricInfo& info : metrics.infos) {
      cells.back().push_back(figure_text(own[info.name]));
    }
  }
  return align_columns(cells);
}

std::string metrics_text(const Metrics& metrics, const Report& report, bool lists_labels) {
  const Dataset& dataset = report.dataset;
  if (dataset.task.continuous) {
    return dataset.task.label_names.size() > 1 ? value_table(metrics, dataset.task.label_names)
                                               : metrics_table(shown_metrics(metrics, {}));
  }
  const std::optional<std::size_t> positive = positive_label(metrics, report);
  const std::string table = metrics_table(shown_metrics(metrics, positive));
  if (!positive) {
    return table + (lists_labels ? "\n" + label_table(metrics, dataset.task.label_names) : "");
  }
  const LabelMetrics& label = metrics.by_label[*positive];
  return fmt::format("  {}: found {} of {}, with {} among {}\n{}",
                     printable(dataset.task.label_names[*positive]), label.true_positives,
                     counted(label.positives, "positive"),
                     counted(label.false_positives, "false positive"),
                     counted(label.known - label.positives, "negative"), table);
}

std::string columns_text(const std::vector<Importance>& columns) {
  constexpr std::size_t max_lines = 10;
  std::vector<std::vector<std::string>> cells{{"", "loss added", "chance"}};
  std::size_t passed = 0;
  for (const Importance& one : columns) {
    if (one.loss_added > one.chance && ++passed <= max_lines) {
      cells.push_back(
          {"  " + printable(one.column), figure_text(one.loss_added), figure_text(one.chance)});
    }
  }
  return columns.empty() ? ""
                         : fmt::format("\nColumns above chance: {} of {}\n{}", passed,
                                       columns.size(), passed > 0 ? align_columns(cells) : "");
}

std::string describe_data(const Report& report) {
  const Dataset& dataset = report.dataset;
  std::vector<std::string> views;
  for (std::size_t view = 0; view < dataset.task.views.size(); ++view) {
    views.push_back(fmt::format("{} ({})", dataset.task.views[view].name,
                                counted(report.outcome.view_dimensions[view], "feature")));
  }
  const std::size_t labels = dataset.task.label_names.size();
  return fmt::format("Data    {}: {} ({} labelled), {}\nViews   {}\n", printable(dataset.name),
                     counted(dataset.rows(), "row"), report.labelled,
                     dataset.task.multiclass
                         ? counted(labels, "class", "classes")
                         : counted(labels, dataset.task.continuous ? "value" : "label"),
                     list_names(views, 6));
}

}  // namespace

std::string report_json(const Report& report, double total_seconds) {
  const Dataset& dataset = report.dataset;
  const Outcome& outcome = report.outcome;
  ReportJson json;
  json["data"] = {{"name", dataset.name},          {"rows", dataset.rows()},
                  {"labelled", report.labelled},   {"labels", dataset.task.label_names.size()},
                  {"views", ReportJson::object()}, {"unreached", outcome.scores.unreached.size()}};
  for (std::size_t view = 0; view < dataset.task.views.size(); ++view) {
    json["data"]["views"][dataset.task.views[view].name] = report.outcome.view_dimensions[view];
  }
  if (outcome.metrics) {
    add_metrics(*outcome.metrics, report, json);
  }
  if (outcome.validation) {
    add_metrics(outcome.validation->metrics, report, json["validation"]);
  }
  if (!outcome.rule.empty()) {
    json["rule"] = outcome.rule;
  }
  for (std::size_t label = 0; label < report.reasons.usual.n_elem; ++label) {
    json["usual_scores"][dataset.task.label_names[label]] = report.reasons.usual[label];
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
  for (const char* stage : {"read", "transform", "tune", "prior", "graph", "solve", "validate",
                            "importance", "explain", "report", "write"}) {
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
  text += fmt::format("Method  {}\n", outcome.spec.at("method").at("type").text());
  text += outcome.rule.empty() ? "" : "Rule    " + outcome.rule + "\n";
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
  text += results_text(results) + columns_text(report.columns);
  if (outcome.metrics) {
    text += fmt::format("\nOn {}:\n{}", counted(outcome.metrics->rows, "test row"),
                        metrics_text(*outcome.metrics, report, false));
  }
  if (outcome.validation) {
    text += fmt::format("\nCross-validated on {}:\n{}",
                        counted(outcome.validation->metrics.rows, "labelled row"),
                        metrics_text(outcome.validation->metrics, report, true));
  }
  return text;
}

}  // namespace hgl
