// Means, marks and paired tests for the contenders of a block.
#pragma once

#include <hgl/metrics.hpp>
#include <optional>

#include "study/results.hpp"
#include "study/statistics.hpp"

namespace hgl {

/// Who is compared with whom in a block: methods, ways of picking rows, or one method's settings.
struct Lineup {
  /// Without the keys that tell contenders apart. An entry's `method` is a position in `names`.
  StudyLayout::Block block;
  std::vector<std::string> names;
  /// The contender that each other one is tested against. Without one, all pairs are tested.
  std::optional<std::size_t> reference = {};
  /// The method whose settings contend, if they do.
  std::string subject = {};
  /// Whether the contenders are named variants.
  bool is_ablation = false;
};

/// The block's methods; each with each picker and variant, if those vary.
Lineup method_lineup(const StudyLayout::Block& block, const StudyLayout& layout);

/// One for each contender of `methods` that the block gives several settings.
std::vector<Lineup> setting_lineups(const Lineup& methods);

/// The positions of the keys that have several values.
std::vector<std::size_t> varying_keys(const StudyLayout::Block& block);

/// "training ratio" for train_ratio, and so on; of a long key of a spec, its end.
std::string key_title(const StudyLayout::Block& block, std::size_t key);

/// The layout with its `names` applied to values, methods and data sets, and lent to its blocks.
StudyLayout renamed(StudyLayout layout);

/// One contender at one setting.
struct Standing {
  Estimate estimate;
  /// Of several contenders, none has a better mean.
  bool best = false;
  /// Significantly worse than the reference, or without one, than a best contender.
  bool worse = false;
  /// Significantly better than the reference.
  bool better = false;
  /// Some of its runs have no result.
  bool incomplete = false;
};

struct MethodPair {
  /// Positions in Panel::methods.
  std::size_t a = 0;
  std::size_t b = 0;
  PairedTest test;
  /// Adjusted by Holm's method over the pairs that are tested at this setting.
  double adjusted_p = NAN;
};

/// One metric of a panel.
struct Comparison {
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
  /// The point of the lineup's block behind each setting.
  std::vector<std::size_t> points;
  /// The contenders, as positions in the lineup, and their names.
  std::vector<std::size_t> methods;
  std::vector<std::string> names;
  /// A position in `methods`.
  std::optional<std::size_t> reference;
  /// Whether each method has the same runs at every setting.
  std::vector<bool> flat;
  /// One for each of the study's metrics.
  std::vector<Comparison> comparisons;
  /// Each method's mean time, or NaN if that is not known in full.
  std::vector<double> seconds;
};

/// The metrics that a study may name: those of predictions, and `seconds`.
std::vector<MetricInfo> study_metrics(const Registry& registry, bool of_labels = true,
                                      bool of_values = false);

/// The keys along a figure's axis: the first with several values, and any in step with it.
std::vector<std::size_t> axis_keys(const StudyLayout::Block& block);

/// Data set by data set.
std::vector<Panel> compare(const Lineup& lineup, const StudyResults& results);

/// A method's mean over all settings of a comparison; NaN if any lacks a result.
double overall_mean(const Comparison& comparison, std::size_t method);

/// "no difference", "A is better" and so on.
std::string verdict(const MethodPair& pair, const MetricInfo& metric, const std::string& a,
                    const std::string& b);

}  // namespace hgl
