#include "study/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace hgl {
namespace {

using Block = StudyLayout::Block;
/// One a method; null where it has no runs.
using Entries = std::vector<const StudyLayout::Entry*>;

MetricInfo metric_named(const std::string& name, const StudyLayout& layout) {
  for (MetricInfo metric : layout.measured) {
    if (metric.name == name) {
      // Here a title begins a caption.
      metric.title[0] = static_cast<char>(std::toupper(metric.title[0]));
      metric.title = layout.names.contains(name) ? layout.names.at(name) : metric.title;
      return metric;
    }
  }
  return {name, name};
}

std::string setting_label(const std::vector<std::string>& point,
                          const std::vector<std::size_t>& keys, bool all_alike) {
  std::string label;
  for (std::size_t at = 0; at < keys.size() && (at == 0 || !all_alike); ++at) {
    label.append(at == 0 ? "" : " / ").append(point[keys[at]]);
  }
  return label;
}

/// A data set's panels, as yet with no methods.
std::vector<Panel> frame_panels(const Block& block, std::size_t dataset, const std::string& name) {
  const std::vector<std::size_t> keys = axis_keys(block);
  const bool all_alike = std::all_of(block.points.begin(), block.points.end(), [&](const auto& p) {
    return std::all_of(keys.begin(), keys.end(),
                       [&](std::size_t key) { return p[key] == p[keys.front()]; });
  });
  std::string axis;
  for (const std::size_t key : keys) {
    axis.append(axis.empty() ? "" : all_alike ? " and " : " / ").append(key_title(block, key));
  }
  std::vector<Panel> panels;
  std::map<std::string, std::size_t> by_title;
  for (std::size_t point = 0; point < block.points.size(); ++point) {
    std::string title = name;
    for (std::size_t key = 0; key < block.keys.size(); ++key) {
      if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
        title += fmt::format(", {} = {}", key_title(block, key), block.points[point][key]);
      }
    }
    const std::size_t at = by_title.emplace(title, panels.size()).first->second;
    if (at == panels.size()) {
      panels.push_back({dataset, title, axis});
    }
    panels[at].settings.push_back(setting_label(block.points[point], keys, all_alike));
    panels[at].points.push_back(point);
  }
  return panels;
}

std::vector<double> metric_values(const StudyLayout::Entry* entry, const std::string& metric,
                                  std::size_t count, const StudyResults& results) {
  std::vector<double> values(count, NAN);
  for (std::size_t at = 0; entry != nullptr && at < count; ++at) {
    const RunRecord* record = results.find(entry->runs[at]);
    if (record != nullptr && record->metrics.contains(metric)) {
      values[at] = record->metrics.at(metric);
    } else if (record != nullptr && metric == "seconds" && !record->metrics.empty()) {
      values[at] = record->seconds;
    }
  }
  return values;
}

/// Test rows over training rows, in the runs of a pair of methods.
double overlap_of(const StudyLayout::Entry* entry, const StudyResults& results) {
  double train = 0;
  double test = 0;
  for (std::size_t at = 0; entry != nullptr && at < entry->runs.size(); ++at) {
    if (const RunRecord* record = results.find(entry->runs[at])) {
      train += static_cast<double>(record->train_rows);
      test += static_cast<double>(record->test_rows);
    }
  }
  return train > 0 ? test / train : 0;
}

/// What two contenders' runs say of one metric. The runs of one split are one sample.
struct PairedSamples {
  std::vector<double> differences;
  /// The mean difference in each part of the judged rows; empty unless all runs have such parts.
  std::vector<double> by_part;
  bool share_test_rows = false;
  double sampled = 1;
};

PairedSamples paired_samples(const StudyLayout::Entry* a, const StudyLayout::Entry* b,
                             const std::string& metric, std::size_t runs,
                             const StudyResults& results) {
  const std::vector<double> of_a = metric_values(a, metric, runs, results);
  const std::vector<double> of_b = metric_values(b, metric, runs, results);
  std::map<std::string, std::vector<double>> samples;
  std::map<std::string, std::vector<arma::vec>> parts;
  PairedSamples paired;
  bool has_parts = true;
  for (std::size_t at = 0; at < runs; ++at) {
    if (std::isnan(of_a[at] - of_b[at])) {
      continue;
    }
    const RunRecord& one = *results.find(a->runs[at]);
    const RunRecord& other = *results.find(b->runs[at]);
    const std::string test_key = one.test_key.empty() ? a->runs[at] : one.test_key;
    samples[test_key + one.train_key + other.train_key].push_back(of_a[at] - of_b[at]);
    has_parts = has_parts && one.test_key == other.test_key && one.parts.contains(metric) &&
                other.parts.contains(metric) &&
                one.parts.at(metric).size() == other.parts.at(metric).size();
    parts[test_key].push_back(
        has_parts ? arma::vec(arma::vec(one.parts.at(metric)) - arma::vec(other.parts.at(metric)))
                  : arma::vec());
    paired.sampled = std::max(one.sampled, other.sampled);
  }
  for (const auto& [key, values] : samples) {
    paired.differences.push_back(arma::mean(arma::vec(values)));
  }
  paired.share_test_rows = parts.size() == 1;
  if (has_parts && paired.share_test_rows) {
    const std::vector<arma::vec>& all = parts.begin()->second;
    arma::vec sums(all.front().n_elem, arma::fill::zeros);
    for (const arma::vec& own : all) {
      sums += own.n_elem == sums.n_elem ? own : arma::vec(sums.n_elem, arma::fill::value(NAN));
    }
    paired.by_part =
        arma::conv_to<std::vector<double>>::from(sums / static_cast<double>(all.size()));
  }
  return paired;
}

/// `overlap` is the test rows over the training rows.
PairedTest test_pair(const PairedSamples& paired, double overlap, bool has_folds,
                     std::string name) {
  const bool is_one_split = paired.differences.size() == 1;
  if (name == "auto") {
    // Few labelled rows of many are drawn afresh, and share next to nothing from draw to draw.
    const bool are_draws =
        !has_folds && (paired.share_test_rows ? paired.sampled <= 0.5 : overlap >= 1);
    name = is_one_split ? "rows" : are_draws ? "draws" : "corrected";
  }
  const bool by_parts = name == "rows" || (name == "wilcoxon" && is_one_split);
  std::vector<double> values = by_parts ? paired.by_part : paired.differences;
  if (values.empty() && !paired.differences.empty()) {
    values = {estimate_mean(paired.differences).mean};
  }
  // Chance in shared test rows moves all samples together, the more so the more rows they share.
  if (paired.share_test_rows && paired.sampled < 1) {
    overlap = std::max(overlap, paired.sampled / (1 - paired.sampled));
  }
  PairedTest test = name == "wilcoxon"
                        ? signed_rank_test(values)
                        : corrected_t_test(values, std::vector<double>(values.size()),
                                           name == "corrected" ? overlap : 0);
  test.name = std::move(name);
  return test;
}

void mark_differences(std::vector<Standing>& standings, std::vector<MethodPair>& pairs, double sign,
                      bool has_reference) {
  std::vector<double> p_values(pairs.size());
  std::ranges::transform(pairs, p_values.begin(), [](const auto& pair) { return pair.test.p; });
  p_values = holm_adjusted(p_values);
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    MethodPair& pair = pairs[at];
    pair.adjusted_p = p_values[at];
    const bool is_clear = pair.adjusted_p < significance_level;
    const bool a_wins = sign * pair.test.difference > 0;
    if (is_clear && has_reference) {
      (a_wins ? standings[pair.b].worse : standings[pair.b].better) = true;
    } else if (is_clear && standings[a_wins ? pair.a : pair.b].best) {
      standings[a_wins ? pair.b : pair.a].worse = true;
    }
  }
}

void add_setting(Comparison& comparison, const Entries& entries, const Panel& panel,
                 const std::string& test, const StudyResults& results) {
  const StudyLayout::Data& data = results.layout.datasets[panel.dataset];
  const std::size_t runs = data.repeats * data.folds;
  const double sign = comparison.metric.higher_is_better ? 1 : -1;
  std::vector<Standing> standings;
  double best = -HUGE_VAL;
  for (const StudyLayout::Entry* entry : entries) {
    const Estimate estimate =
        estimate_mean(metric_values(entry, comparison.metric.name, runs, results), data.folds,
                      overlap_of(entry, results));
    standings.push_back({.estimate = estimate, .incomplete = estimate.count < runs});
    best = std::fmax(best, sign * estimate.mean);
  }
  std::vector<MethodPair> pairs;
  for (std::size_t a = 0; a < entries.size(); ++a) {
    standings[a].best = entries.size() > 1 && same_result(sign * standings[a].estimate.mean, best);
    if (panel.reference.value_or(a) != a) {
      continue;
    }
    for (std::size_t b = panel.reference ? 0 : a + 1; b < entries.size(); ++b) {
      if (b != a) {
        pairs.push_back(
            {a, b,
             test_pair(
                 paired_samples(entries[a], entries[b], comparison.metric.name, runs, results),
                 std::max(overlap_of(entries[a], results), overlap_of(entries[b], results)),
                 data.folds > 1, test)});
      }
    }
  }
  mark_differences(standings, pairs, sign, panel.reference.has_value());
  comparison.standings.push_back(std::move(standings));
  comparison.pairs.push_back(std::move(pairs));
}

double mean_seconds(const std::vector<Entries>& by_setting, std::size_t method,
                    const StudyResults& results) {
  std::vector<double> seconds;
  for (const Entries& entries : by_setting) {
    for (std::size_t at = 0; entries[method] != nullptr && at < entries[method]->runs.size();
         ++at) {
      const RunRecord* record = results.find(entries[method]->runs[at]);
      if (record != nullptr && !record->metrics.empty() && record->counts_shared_work) {
        seconds.push_back(record->seconds);
      }
    }
  }
  return estimate_mean(seconds).mean;
}

/// One data set's entries.
struct EntryIndex {
  /// In order of appearance.
  std::vector<std::size_t> methods;
  std::set<std::size_t> known;
  std::map<std::pair<std::size_t, std::size_t>, const StudyLayout::Entry*> by_point_and_method;
};

void fill_panel(Panel& panel, EntryIndex& index, const Lineup& lineup,
                const StudyResults& results) {
  panel.methods = index.methods;
  std::vector<Entries> by_setting(panel.points.size());
  for (std::size_t at = 0; at < panel.methods.size(); ++at) {
    panel.names.push_back(lineup.names[panel.methods[at]]);
    panel.reference = panel.methods[at] == lineup.reference ? at : panel.reference;
    bool flat = true;
    for (std::size_t setting = 0; setting < by_setting.size(); ++setting) {
      const auto* entry = index.by_point_and_method[{panel.points[setting], panel.methods[at]}];
      by_setting[setting].push_back(entry);
      flat = flat && entry != nullptr && entry->runs == by_setting[0][at]->runs;
    }
    panel.flat.push_back(flat);
    panel.seconds.push_back(mean_seconds(by_setting, at, results));
  }
  for (const std::string& metric : results.layout.metrics_of(lineup.block)) {
    panel.comparisons.push_back({metric_named(metric, results.layout)});
    for (const Entries& entries : by_setting) {
      add_setting(panel.comparisons.back(), entries, panel, lineup.block.test, results);
    }
  }
}

}  // namespace

std::vector<MetricInfo> study_metrics(const Registry& registry, bool of_labels, bool of_values) {
  std::vector<MetricInfo> all = metric_infos(registry);
  std::erase_if(
      all, [&](const MetricInfo& metric) { return !(metric.of_values ? of_values : of_labels); });
  all.push_back({"seconds", "seconds", false});
  return all;
}

std::vector<std::size_t> axis_keys(const Block& block) {
  std::vector<std::size_t> keys = varying_keys(block);
  keys.resize(block.together ? keys.size() : std::min<std::size_t>(keys.size(), 1));
  return keys;
}

std::vector<Panel> compare(const Lineup& lineup, const StudyResults& results) {
  std::map<std::size_t, EntryIndex> by_dataset;
  for (const StudyLayout::Entry& entry : lineup.block.entries) {
    EntryIndex& index = by_dataset[entry.dataset];
    index.by_point_and_method[{entry.point, entry.method}] = &entry;
    if (index.known.insert(entry.method).second) {
      index.methods.push_back(entry.method);
    }
  }
  std::vector<Panel> panels;
  for (auto& [dataset, index] : by_dataset) {
    for (Panel& panel :
         frame_panels(lineup.block, dataset, results.layout.datasets[dataset].name)) {
      fill_panel(panel, index, lineup, results);
      panels.push_back(std::move(panel));
    }
  }
  return panels;
}

double overall_mean(const Comparison& comparison, std::size_t method) {
  double sum = 0;
  for (const std::vector<Standing>& standings : comparison.standings) {
    sum += standings[method].estimate.mean;
  }
  return sum / static_cast<double>(comparison.standings.size());
}

std::string verdict(const MethodPair& pair, const MetricInfo& metric, const std::string& a,
                    const std::string& b) {
  switch (pair.test.kind) {
    case PairedTest::Kind::no_pairs:
      return "no results";
    case PairedTest::Kind::equal:
      return "no difference";
    case PairedTest::Kind::one_sample:
      return "not tested: one effective sample";
    case PairedTest::Kind::tested:
      break;
  }
  if (pair.adjusted_p >= significance_level) {
    return "not significant";
  }
  return ((pair.test.difference > 0) == metric.higher_is_better ? a : b) + " is better";
}

}  // namespace hgl
