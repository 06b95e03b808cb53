#include "report/study/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/text.hpp"

namespace hgl {
namespace {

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
        name.append(name.empty() ? "" : "-").append(plain);
      }
    }
    const std::size_t uses = ++uses_[name];
    return uses == 1 ? name : fmt::format("{}--{}", name, uses);
  }

 private:
  std::map<std::string, std::size_t> uses_;
};

std::optional<RankedMethods> rank_methods(const std::vector<Panel>& panels, std::size_t metric) {
  if (panels.empty() || panels.front().methods.size() < 3) {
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
  // With fewer, the critical difference spans all the ranks.
  if (scores.size() < 4) {
    return std::nullopt;
  }
  const MetricInfo& info = first.comparisons[metric].metric;
  return RankedMethods{"",
                       info,
                       scores.size(),
                       first.methods,
                       first.names,
                       friedman_test(scores, info.higher_is_better)};
}

/// Over the first two varied keys, for each method that has both. Each panel gives one row.
std::vector<HeatMap> heat_maps_of(const Contest& contest, const StudyLayout& layout) {
  const StudyLayout::Block& block = contest.lineup.block;
  const std::vector<std::size_t> keys = varying_keys(block);
  if (keys.size() < 2 || block.together) {
    return {};
  }
  std::set<std::size_t> with_both;
  for (const StudyLayout::Entry& entry : block.entries) {
    if (entry.applies[keys[0]] && entry.applies[keys[1]]) {
      with_both.insert(entry.method);
    }
  }
  std::vector<HeatMap> maps;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Panel& panel : contest.panels) {
    const std::vector<std::string>& point = block.points[panel.points.front()];
    std::string where = layout.datasets[panel.dataset].name;
    for (std::size_t key = 0; key < block.keys.size(); ++key) {
      if (key != keys[0] && key != keys[1]) {
        where += fmt::format(", {} = {}", key_title(block, key), point[key]);
      }
    }
    for (std::size_t at = 0; at < panel.methods.size(); ++at) {
      if (!with_both.contains(panel.methods[at])) {
        continue;
      }
      const std::string title = panel.names[at] + " on " + where;
      for (const Comparison& comparison : std::span(panel.comparisons).first(1)) {
        const auto [place, is_new] =
            places.emplace(std::pair(title, comparison.metric.name), maps.size());
        if (is_new) {
          // The method's name stands in for the file's until that is claimed.
          maps.push_back({panel.names[at], panel.dataset, title, comparison.metric, panel.axis,
                          key_title(block, keys[1]), panel.settings});
        }
        HeatMap& map = maps[place->second];
        map.rows.push_back(point[keys[1]]);
        map.means.emplace_back();
        for (const std::vector<Standing>& standings : comparison.standings) {
          map.means.back().push_back(standings[at].estimate.mean);
        }
      }
    }
  }
  // A table shows two values as well.
  std::erase_if(
      maps, [](const HeatMap& map) { return std::min(map.rows.size(), map.columns.size()) < 3; });
  return maps;
}

void name_parts(Section& section, const std::string& ordinal, const StudyLayout& layout,
                FileNames& names) {
  Contest& main = section.contests.front();
  const std::vector<std::string>& metrics = layout.metrics_of(main.lineup.block);
  const Panel& first = main.panels.front();
  // A line needs numbers to run along, and two points are in the table already.
  if (first.settings.size() > 2 && place_settings(first.settings).numeric &&
      section.heat_maps.empty()) {
    for (const std::string& metric : metrics) {
      section.curves.push_back(names.claim({ordinal, metric}));
    }
  }
  if (metrics.size() > 1 && std::ranges::count(metrics, "seconds") > 0) {
    section.time_figure = names.claim({ordinal, "time"});
  }
  for (RankedMethods& ranked : section.rankings) {
    ranked.name = names.claim({ordinal, "ranks", ranked.metric.name});
  }
  for (HeatMap& map : section.heat_maps) {
    map.name =
        names.claim({ordinal, "map", map.name, layout.datasets[map.dataset].name, map.metric.name});
  }
  // A lone method's table is that of its settings, unless they lie along a curve.
  const bool by_settings = section.contests.size() == 2 && first.methods.size() == 1 &&
                           section.curves.empty() && section.heat_maps.empty();
  Contest& shown = section.contests[by_settings ? 1 : 0];
  for (std::size_t at = 0; at < (shown.is_one_table() ? 1 : metrics.size()); ++at) {
    shown.tables.push_back(
        !section.curves.empty()
            ? section.curves[at]
            : names.claim({ordinal, shown.is_one_table() ? "ablation" : metrics[at]}));
  }
}

Section summarize_block(const StudyResults& results, const StudyLayout::Block& block) {
  Section section{block.title};
  const Lineup methods = method_lineup(block, results.layout);
  section.contests.push_back({methods, compare(methods, results)});
  for (const Lineup& settings : setting_lineups(methods)) {
    section.contests.push_back({settings, compare(settings, results)});
  }
  if (std::optional<RankedMethods> ranked = rank_methods(section.panels(), 0)) {
    section.rankings.push_back(std::move(*ranked));
  }
  section.heat_maps = heat_maps_of(section.contests.front(), results.layout);
  if (section.title.empty()) {
    const std::string& axis = section.panels().front().axis;
    section.title = axis.empty() ? (methods.is_ablation ? "Ablation" : "Comparison") : "By " + axis;
    const std::vector<std::size_t> keys = varying_keys(methods.block);
    for (std::size_t at = axis_keys(methods.block).size(); at < keys.size(); ++at) {
      section.title += " and " + key_title(methods.block, keys[at]);
    }
  }
  return section;
}

}  // namespace

std::vector<Section> summarize(const StudyResults& results) {
  FileNames names;
  std::vector<Section> sections;
  for (const StudyLayout::Block& block : results.layout.blocks) {
    sections.push_back(summarize_block(results, block));
    name_parts(sections.back(), std::to_string(sections.size()), results.layout, names);
  }
  return sections;
}

}  // namespace hgl
