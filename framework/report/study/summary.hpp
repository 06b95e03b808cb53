// A study's results, arranged for figures and tables, and the parts of its report.
#pragma once

#include "report/parts/gnuplot.hpp"
#include "report/parts/table.hpp"
#include "study/comparison.hpp"

namespace hgl {

/// A lineup with its results.
struct Contest {
  Lineup lineup;
  std::vector<Panel> panels;
  /// For each metric, the file name of the table of all panels. Empty if another one says it all.
  std::vector<std::string> tables = {};

  /// An ablation with no other axis has all its metrics in one table.
  bool is_one_table() const {
    return (lineup.is_ablation || !lineup.subject.empty()) && panels.front().axis.empty();
  }
};

/// Friedman's test of one metric, on each data set's mean over a block's settings.
struct RankedMethods {
  std::string name;
  MetricInfo metric;
  std::size_t datasets = 0;
  std::vector<std::size_t> methods;
  std::vector<std::string> names;
  Ranking ranking;
};

/// One method's means on one data set, over two varied keys.
struct HeatMap {
  std::string name;
  std::size_t dataset = 0;
  std::string title;
  MetricInfo metric;
  std::string column_key;
  std::string row_key;
  std::vector<std::string> columns;
  std::vector<std::string> rows = {};
  /// By row, then by column.
  std::vector<std::vector<double>> means = {};
};

/// One block of the study.
struct Section {
  std::string title;
  /// The methods against each other, then the settings of each method that has several.
  std::vector<Contest> contests = {};
  std::vector<RankedMethods> rankings = {};
  std::vector<HeatMap> heat_maps = {};
  /// For each metric, the file name of its curves; empty if the block has none. Likewise for time.
  std::vector<std::string> curves = {};
  std::string time_figure = {};

  const std::vector<Panel>& panels() const { return contests.front().panels; }
};

std::vector<Section> summarize(const StudyResults& results);

/// A row a finished run.
std::string results_csv(const StudyResults& results);
/// A row a tested pair, setting and metric.
std::string tests_csv(const std::vector<Section>& sections, const StudyLayout& layout);

/// Data sets and settings by contenders, with mean ranks and wins, for one of the study's metrics.
/// It is turned on its side if that makes it much narrower.
ResultTable main_table(const Section& section, const Contest& contest, std::size_t metric,
                       const StudyLayout& layout);
/// Every tested pair at every setting.
ResultTable tests_table(const Panel& panel, const Comparison& comparison);
ResultTable ranks_table(const RankedMethods& ranked);

bool is_in_percent(const MetricInfo& metric, const StudyFormat& style);
std::string shown_title(const MetricInfo& metric, const StudyFormat& style);
/// In the format's unit, with the format's spread as its margin.
Estimate as_shown(Estimate estimate, const MetricInfo& metric, const StudyFormat& style);
/// Three by default, or one in per cent; for seconds, three digits.
int decimal_places(double value, const MetricInfo& metric, const StudyFormat& style = {});

/// Those that the sections have given a name.
std::vector<Figure> study_figures(const std::vector<Section>& sections,
                                  const StudyFormat& style = {});

/// Demšar's diagram: mean ranks on a line, and a bar under methods that cannot be told apart.
Figure ranks_figure(const RankedMethods& ranked);
/// Time against the first other metric. Empty unless two methods have both.
std::string time_plot(const Panel& panel, const StudyFormat& style);
/// Empty if it has no result.
std::optional<Figure> heat_figure(const HeatMap& map);

/// One page with no scripts, which needs no other file. `note` says why figures are missing, if
/// some are.
std::string report_page(const StudyResults& results, const std::vector<Section>& sections,
                        const std::vector<Figure>& figures, const std::string& note);

}  // namespace hgl
