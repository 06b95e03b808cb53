#include "study/result_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"

namespace hgl {
namespace {

std::string three_places(double number) {
  return std::isnan(number) ? "–" : fmt::format("{:.3f}", number);
}

std::string p_text(double p) { return p < 0.001 ? fmt::format("{:.1e}", p) : three_places(p); }

TableCell standing_cell(const Standing& standing) {
  const Estimate& estimate = standing.estimate;
  TableCell cell{three_places(estimate.mean), "", standing.best, standing.worse};
  if (estimate.count > 1) {
    cell.margin = three_places(estimate.margin);
  }
  if (standing.incomplete && estimate.count > 0) {
    (cell.margin.empty() ? cell.text : cell.margin) += fmt::format(" (n = {})", estimate.count);
  }
  return cell;
}

std::string csv_number(double number) { return std::isnan(number) ? "" : format_number(number); }

/// A negative number needs no guard from a spreadsheet's formulas.
std::string csv_value(const std::string& text) {
  return parse_number(text) ? text : csv_cell(text);
}

/// Each varied key once, in order of appearance.
std::vector<std::string> varied_keys(const StudyLayout& layout) {
  std::vector<std::string> keys;
  for (const StudyLayout::Block& block : layout.blocks) {
    for (const std::string& key : block.keys) {
      if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
        keys.push_back(key);
      }
    }
  }
  return keys;
}

/// A cell a key, each after a comma, and empty for a key that does not apply.
std::string key_cells(const std::vector<std::string>& keys, const StudyLayout::Block& block,
                      std::size_t point, const std::vector<bool>& applies) {
  std::string cells;
  for (const std::string& key : keys) {
    const std::size_t at =
        std::find(block.keys.begin(), block.keys.end(), key) - block.keys.begin();
    cells += ',';
    if (at < block.keys.size() && applies[at]) {
      cells += csv_value(block.points[point][at]);
    }
  }
  return cells;
}

std::string csv_names(const std::vector<std::string>& names) {
  std::string cells;
  for (const std::string& name : names) {
    cells.append(",").append(csv_cell(name));
  }
  return cells;
}

std::string record_cells(const RunRecord& record) {
  std::string cells;
  for (const MetricInfo& metric : metric_infos()) {
    const auto found = record.metrics.find(metric.name);
    cells += ',';
    cells += csv_number(found == record.metrics.end() ? NAN : found->second);
  }
  return cells + fmt::format(",{:.4f}\n", record.seconds);
}

}  // namespace

ResultTable means_table(const Panel& panel, const Comparison& comparison,
                        const StudyLayout& layout) {
  ResultTable table{fmt::format("{} on {}", comparison.metric.title, panel.title), {}};
  if (panel.axis.empty()) {
    table.header = {"method", comparison.metric.title};
    for (std::size_t at = 0; at < panel.methods.size(); ++at) {
      table.rows.push_back({{layout.methods[panel.methods[at]].name},
                            standing_cell(comparison.standings.front()[at])});
    }
    return table;
  }
  table.header = {panel.axis};
  for (const std::size_t method : panel.methods) {
    table.header.push_back(layout.methods[method].name);
  }
  for (std::size_t setting = 0; setting < panel.settings.size(); ++setting) {
    table.rows.push_back({TableCell{panel.settings[setting]}});
    for (const Standing& standing : comparison.standings[setting]) {
      table.rows.back().push_back(standing_cell(standing));
    }
  }
  return table;
}

ResultTable tests_table(const Panel& panel, const Comparison& comparison,
                        const StudyLayout& layout) {
  ResultTable table{fmt::format("{} on {}", comparison.metric.title, panel.title),
                    {"A", "B", "verdict", "A − B", "p", "p (Holm)"},
                    {},
                    3};
  for (std::size_t setting = 0; setting < panel.settings.size(); ++setting) {
    for (const MethodPair& pair : comparison.pairs[setting]) {
      const std::string& a = layout.methods[panel.methods[pair.a]].name;
      const std::string& b = layout.methods[panel.methods[pair.b]].name;
      table.rows.push_back({{a},
                            {b},
                            {verdict(pair, comparison.metric, a, b)},
                            {three_places(pair.test.difference)},
                            {p_text(pair.test.p)},
                            {p_text(pair.adjusted_p), "", pair.adjusted_p < significance_level}});
      if (!panel.axis.empty()) {
        table.rows.back().insert(table.rows.back().begin(), TableCell{panel.settings[setting]});
      }
    }
  }
  if (!panel.axis.empty()) {
    table.header.insert(table.header.begin(), panel.axis);
    ++table.left_columns;
  }
  return table;
}

ResultTable ranks_table(const RankedMethods& ranked, const StudyLayout& layout) {
  const Ranking& ranking = ranked.ranking;
  ResultTable table{fmt::format("{} over {} data sets: ", ranked.metric.title, ranked.datasets),
                    {"method", "mean rank"}};
  table.caption +=
      std::isnan(ranking.p)
          ? "no difference"
          : fmt::format("Friedman statistic {:.2f}, p = {}, critical difference {:.2f}",
                        ranking.statistic, p_text(ranking.p), ranking.critical_difference);
  const double best = ranking.mean_ranks[ranking.order.front()];
  for (const std::size_t at : ranking.order) {
    const double rank = ranking.mean_ranks[at];
    const bool worse = ranking.p < significance_level && rank - best >= ranking.critical_difference;
    table.rows.push_back({{layout.methods[ranked.methods[at]].name},
                          {fmt::format("{:.2f}", rank), "", same_result(rank, best), worse}});
  }
  return table;
}

ResultTable overview_table(const std::vector<Section>& sections, const StudyLayout& layout) {
  ResultTable table{"", {"part", "data set"}, {}, 2};
  for (const StudyLayout::Contender& method : layout.methods) {
    table.header.push_back(method.name);
  }
  for (const Section& section : sections) {
    for (const Panel& panel : section.panels) {
      const Comparison& comparison = panel.comparisons.front();
      table.caption = comparison.metric.title + ", mean over each part's settings and repeats";
      const double sign = comparison.metric.higher_is_better ? 1 : -1;
      double best = -HUGE_VAL;
      for (std::size_t at = 0; at < panel.methods.size(); ++at) {
        best = std::fmax(best, sign * overall_mean(comparison, at));
      }
      std::vector<TableCell> row = {{section.title}, {panel.title}};
      row.resize(table.header.size());
      for (std::size_t at = 0; at < panel.methods.size(); ++at) {
        const double mean = overall_mean(comparison, at);
        row[2 + panel.methods[at]] = {three_places(mean), "",
                                      panel.methods.size() > 1 && same_result(sign * mean, best)};
      }
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

std::string results_csv(const StudyResults& results) {
  const StudyLayout& layout = results.layout;
  const std::vector<std::string> keys = varied_keys(layout);
  const bool has_folds = std::any_of(layout.datasets.begin(), layout.datasets.end(),
                                     [](const StudyLayout::Data& data) { return data.folds > 1; });
  std::string csv = "dataset,method" + csv_names(keys) + (has_folds ? ",repeat,fold" : ",repeat");
  for (const MetricInfo& metric : metric_infos()) {
    csv += "," + metric.name;
  }
  csv += ",seconds\n";
  std::set<std::string> written;
  for (const StudyLayout::Block& block : layout.blocks) {
    for (const StudyLayout::Entry& entry : block.entries) {
      const StudyLayout::Data& data = layout.datasets[entry.dataset];
      const std::string start = csv_cell(data.name) + "," +
                                csv_cell(layout.methods[entry.method].name) +
                                key_cells(keys, block, entry.point, entry.applies);
      // A method that lacks the varied keys has the same runs at every point.
      if (!written.insert(start + entry.runs.front()).second) {
        continue;
      }
      for (std::size_t draw = 0; draw < entry.runs.size(); ++draw) {
        if (const RunRecord* record = results.find(entry.runs[draw])) {
          csv += fmt::format("{},{}", start, draw / data.folds);
          csv += has_folds ? fmt::format(",{}", draw % data.folds) : "";
          csv += record_cells(*record);
        }
      }
    }
  }
  return csv;
}

std::string tests_csv(const std::vector<Section>& sections, const StudyLayout& layout) {
  const std::vector<std::string> keys = varied_keys(layout);
  std::string csv = "dataset" + csv_names(keys) +
                    ",metric,method_a,method_b,pairs,difference,t,p,p_holm,verdict\n";
  for (std::size_t number = 0; number < sections.size(); ++number) {
    const StudyLayout::Block& block = layout.blocks[number];
    const std::vector<bool> all(block.keys.size(), true);
    for (const Panel& panel : sections[number].panels) {
      for (const Comparison& comparison : panel.comparisons) {
        for (std::size_t setting = 0; setting < panel.points.size(); ++setting) {
          const std::string start = csv_cell(layout.datasets[panel.dataset].name) +
                                    key_cells(keys, block, panel.points[setting], all);
          for (const MethodPair& pair : comparison.pairs[setting]) {
            const std::string& a = layout.methods[panel.methods[pair.a]].name;
            const std::string& b = layout.methods[panel.methods[pair.b]].name;
            csv += fmt::format("{}{},{},{},{},{},{},{}\n", start,
                               csv_names({comparison.metric.name, a, b}), pair.test.pairs,
                               csv_number(pair.test.difference), csv_number(pair.test.t),
                               csv_number(pair.test.p), csv_number(pair.adjusted_p),
                               csv_cell(verdict(pair, comparison.metric, a, b)));
          }
        }
      }
    }
  }
  return csv;
}

std::string describe_run(const StudyLayout& layout, const StudyLayout::Block& block,
                         const StudyLayout::Entry& entry, std::size_t draw) {
  const StudyLayout::Data& data = layout.datasets[entry.dataset];
  std::string words = fmt::format("{} on {}", layout.methods[entry.method].name, data.name);
  for (std::size_t at = 0; at < block.keys.size(); ++at) {
    if (entry.applies[at]) {
      words += fmt::format(", {} = {}", block.keys[at], block.points[entry.point][at]);
    }
  }
  words += fmt::format(", repeat {}", draw / data.folds);
  return data.folds > 1 ? fmt::format("{}, fold {}", words, draw % data.folds) : words;
}

std::vector<FailedRuns> failed_runs(const StudyResults& results) {
  std::vector<FailedRuns> failures;
  std::map<std::string, std::size_t> by_error;
  std::set<const RunRecord*> seen;
  for (const StudyLayout::Block& block : results.layout.blocks) {
    for (const StudyLayout::Entry& entry : block.entries) {
      for (std::size_t draw = 0; draw < entry.runs.size(); ++draw) {
        const RunRecord* record = results.find(entry.runs[draw]);
        if (record == nullptr || record->error.empty() || !seen.insert(record).second) {
          continue;
        }
        const std::size_t at = by_error.emplace(record->error, failures.size()).first->second;
        if (at == failures.size()) {
          failures.push_back({record->error, 0, describe_run(results.layout, block, entry, draw)});
        }
        ++failures[at].count;
      }
    }
  }
  return failures;
}

}  // namespace hgl
