// A study's results, arranged for figures and tables.
#pragma once

#include "study/comparison.hpp"

namespace hgl {

/// A lineup with its results.
struct Contest {
  Lineup lineup;
  std::vector<Panel> panels;
  /// For each metric, the file name of the table of all panels. Empty if another one says it all.
  std::vector<std::string> tables = {};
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

  const std::vector<Panel>& panels() const { return contests.front().panels; }
};

std::vector<Section> summarize(const StudyResults& results);

}  // namespace hgl
