#include "study/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/text.hpp"

namespace hgl {
namespace {

using Block = StudyLayout::Block;
/// By setting, then by method.
using EntryGrid = std::vector<std::vector<const StudyLayout::Entry*>>;

MetricInfo metric_named(const std::string& name) {
  for (MetricInfo metric : metric_infos()) {
    if (metric.name == name) {
      // Here a title begins a caption.
      metric.title[0] = static_cast<char>(std::toupper(metric.title[0]));
      return metric;
    }
  }
  return {name, name};
}

std::string key_title(const std::string& key) {
  return key == "train_ratio"   ? "training ratio"
         : key == "mask_labels" ? "masked labels"
         : key == "mask_views"  ? "masked views"
                                : key;
}

void append_part(std::string& text, const std::string& separator, const std::string& part) {
  text += (text.empty() ? "" : separator) + part;
}

/// Turns any text into a file name that no other part of the study has.
class FileNames {
 public:
  std::string claim(const std::vector<std::string>& parts) {
    std::string name;
    for (const std::string& part : parts) {
      std::string plain = lowercase(part.substr(0, 40));
      std::replace_if(
          plain.begin(), plain.end(),
          [](char c) { return !((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')); }, '_');
      if (!plain.empty()) {
        append_part(name, "-", plain);
      }
    }
    const std::size_t uses = ++uses_[name];
    return uses == 1 ? name : fmt::format("{}.{}", name, uses);
  }

 private:
  std::map<std::string, std::size_t> uses_;
};

/// The keys along a figure's axis: the first with several values, and any in step with it.
std::vector<std::size_t> axis_keys(const Block& block) {
  std::vector<std::size_t> keys;
  for (std::size_t key = 0; key < block.keys.size(); ++key) {
    const bool varies = std::any_of(block.points.begin(), block.points.end(), [&](const auto& p) {
      return p[key] != block.points.front()[key];
    });
    if (varies && (keys.empty() || block.together)) {
      keys.push_back(key);
    }
  }
  return keys;
}

std::string setting_label(const std::vector<std::string>& point,
                          const std::vector<std::size_t>& keys, bool all_alike) {
  std::string label;
  for (std::size_t at = 0; at < keys.size() && (at == 0 || !all_alike); ++at) {
    append_part(label, " / ", point[keys[at]]);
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
    append_part(axis, all_alike ? " and " : " / ", key_title(block.keys[key]));
  }
  std::vector<Panel> panels;
  std::map<std::string, std::size_t> by_title;
  for (std::size_t point = 0; point < block.points.size(); ++point) {
    std::string title = name;
    for (std::size_t key = 0; key < block.keys.size(); ++key) {
      if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
        title += fmt::format(", {} = {}", key_title(block.keys[key]), block.points[point][key]);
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

void add_setting(Comparison& comparison, const std::vector<const StudyLayout::Entry*>& entries,
                 std::size_t runs, const StudyResults& results) {
  const double sign = comparison.metric.higher_is_better ? 1 : -1;
  std::vector<std::vector<double>> values;
  std::vector<Standing> standings;
  double best = -HUGE_VAL;
  for (const StudyLayout::Entry* entry : entries) {
    values.push_back(metric_values(entry, comparison.metric.name, runs, results));
    const Estimate estimate = estimate_mean(values.back());
    standings.push_back({estimate, false, false, estimate.count < runs});
    best = std::fmax(best, sign * estimate.mean);
  }
  std::vector<MethodPair> pairs;
  std::vector<double> p_values;
  for (std::size_t a = 0; a < entries.size(); ++a) {
    standings[a].best = entries.size() > 1 && same_result(sign * standings[a].estimate.mean, best);
    const double overlap = overlap_of(entries[a], results);
    for (std::size_t b = a + 1; b < entries.size(); ++b) {
      pairs.push_back({a, b, corrected_t_test(values[a], values[b], overlap)});
      p_values.push_back(pairs.back().test.p);
    }
  }
  p_values = holm_adjusted(p_values);
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    MethodPair& pair = pairs[at];
    pair.adjusted_p = p_values[at];
    const bool a_wins = sign * pair.test.difference > 0;
    if (pair.adjusted_p < significance_level && standings[a_wins ? pair.a : pair.b].best) {
      standings[a_wins ? pair.b : pair.a].worse = true;
    }
  }
  comparison.standings.push_back(std::move(standings));
  comparison.pairs.push_back(std::move(pairs));
}

/// Sets the panel's methods, and returns their entries.
EntryGrid gather_entries(Panel& panel, const Block& block) {
  std::map<std::pair<std::size_t, std::size_t>, const StudyLayout::Entry*> found;
  for (const StudyLayout::Entry& entry : block.entries) {
    if (entry.dataset == panel.dataset) {
      found[{entry.point, entry.method}] = &entry;
      if (std::count(panel.methods.begin(), panel.methods.end(), entry.method) == 0) {
        panel.methods.push_back(entry.method);
      }
    }
  }
  EntryGrid grid;
  panel.flat.assign(panel.methods.size(), true);
  for (const std::size_t point : panel.points) {
    grid.emplace_back();
    for (std::size_t at = 0; at < panel.methods.size(); ++at) {
      const StudyLayout::Entry* entry = found[{point, panel.methods[at]}];
      grid.back().push_back(entry);
      const StudyLayout::Entry* first = grid.front()[at];
      if (entry == nullptr || first == nullptr || entry->runs != first->runs) {
        panel.flat[at] = false;
      }
    }
  }
  return grid;
}

std::optional<RankedMethods> rank_methods(const std::vector<Panel>& panels, std::size_t metric) {
  if (panels.empty() || panels.front().methods.size() < 2) {
    return std::nullopt;
  }
  const Panel& first = panels.front();
  // Settings of one data set are not independent, so each data set counts once.
  std::map<std::size_t, std::vector<double>> sums;
  for (const Panel& panel : panels) {
    std::vector<double>& sum = sums[panel.dataset];
    sum.resize(first.methods.size(), panel.methods == first.methods ? 0 : NAN);
    for (std::size_t method = 0; method < sum.size() && panel.methods == first.methods; ++method) {
      sum[method] += overall_mean(panel.comparisons[metric], method);
    }
  }
  std::vector<std::vector<double>> scores;
  for (const auto& [dataset, sum] : sums) {
    if (std::none_of(sum.begin(), sum.end(), [](double value) { return std::isnan(value); })) {
      scores.push_back(sum);
    }
  }
  if (scores.size() < 2) {
    return std::nullopt;
  }
  const MetricInfo& info = first.comparisons[metric].metric;
  return RankedMethods{"", info, scores.size(), first.methods,
                       friedman_test(scores, info.higher_is_better)};
}

Section summarize_block(const StudyResults& results, std::size_t number, FileNames& names) {
  const StudyLayout& layout = results.layout;
  const Block& block = layout.blocks[number];
  const std::vector<std::size_t> keys = axis_keys(block);
  const std::string ordinal = std::to_string(number + 1);
  const std::string key = keys.empty() ? "" : split_text(block.keys[keys.front()], '.').back();
  Section section{block.title};
  std::set<std::size_t> datasets;
  for (const StudyLayout::Entry& entry : block.entries) {
    datasets.insert(entry.dataset);
  }
  for (const std::size_t dataset : datasets) {
    const StudyLayout::Data& data = layout.datasets[dataset];
    for (Panel& panel : frame_panels(block, dataset, data.name)) {
      const EntryGrid grid = gather_entries(panel, block);
      for (const std::string& metric : layout.metrics) {
        Comparison comparison{names.claim({ordinal, key, data.name, metric}), metric_named(metric)};
        for (const auto& entries : grid) {
          add_setting(comparison, entries, data.repeats * data.folds, results);
        }
        panel.comparisons.push_back(std::move(comparison));
      }
      section.panels.push_back(std::move(panel));
    }
  }
  for (std::size_t metric = 0; metric < layout.metrics.size(); ++metric) {
    if (std::optional<RankedMethods> ranked = rank_methods(section.panels, metric)) {
      ranked->name = names.claim({ordinal, key, "ranks", layout.metrics[metric]});
      section.rankings.push_back(std::move(*ranked));
    }
  }
  if (section.title.empty()) {
    section.title =
        keys.empty() || section.panels.empty() ? "Comparison" : "By " + section.panels.front().axis;
  }
  return section;
}

}  // namespace

std::vector<Section> summarize(const StudyResults& results) {
  FileNames names;
  std::vector<Section> sections;
  for (std::size_t number = 0; number < results.layout.blocks.size(); ++number) {
    sections.push_back(summarize_block(results, number, names));
  }
  return sections;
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
