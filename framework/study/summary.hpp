// A study's results, arranged for figures and tables, with their statistics.
#pragma once

#include <hgl/metrics.hpp>

#include "study/results.hpp"
#include "study/statistics.hpp"

namespace hgl {

/// One method at one setting.
struct Standing {
  Estimate estimate;
  /// Of several methods, none has a better mean.
  bool best = false;
  /// Significantly worse than a best one.
  bool worse = false;
  /// Some of its runs have no result.
  bool incomplete = false;
};

struct MethodPair {
  /// Positions in Panel::methods.
  std::size_t a = 0;
  std::size_t b = 0;
  PairedTest test;
  /// Adjusted by Holm's method over all pairs at this setting.
  double adjusted_p = NAN;
};

/// One metric of a panel.
struct Comparison {
  /// Safe as a file name, and unique in the study.
  std::string name;
  MetricInfo metric;
  /// By setting, then by method.
  std::vector<std::vector<Standing>> standings;
  /// By setting.
  std::vector<std::vector<MethodPair>> pairs;
};

/// One data set along a block's first varied key, with its other keys held fixed.
struct Panel {
  std::size_t dataset = 0;
  /// The data set's name, and the values of the other keys.
  std::string title;
  /// Empty if nothing varies; there is then one setting.
  std::string axis;
  std::vector<std::string> settings;
  /// The point of the block behind each setting.
  std::vector<std::size_t> points;
  /// Positions in the study's list.
  std::vector<std::size_t> methods;
  /// Whether each method has the same runs at every setting.
  std::vector<bool> flat;
  std::vector<Comparison> comparisons;
};

/// Friedman's test of one metric, on each data set's mean over a block's settings.
struct RankedMethods {
  std::string name;
  MetricInfo metric;
  std::size_t datasets = 0;
  std::vector<std::size_t> methods;
  Ranking ranking;
};

/// One block of the study.
struct Section {
  std::string title;
  std::vector<Panel> panels;
  std::vector<RankedMethods> rankings;
};

std::vector<Section> summarize(const StudyResults& results);

/// A method's mean over all settings of a comparison; NaN if any lacks a result.
double overall_mean(const Comparison& comparison, std::size_t method);

/// "no difference", "A is better" and so on.
std::string verdict(const MethodPair& pair, const MetricInfo& metric, const std::string& a,
                    const std::string& b);

}  // namespace hgl
