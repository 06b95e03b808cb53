#include <fmt/format.h>

#include <algorithm>

#include "report/study/report.hpp"
#include "report/study/summary.hpp"
#include "study/store.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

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

/// As the study's `names` has it.
std::vector<std::string> as_named(std::vector<std::string> names, const StudyLayout& layout) {
  for (std::string& name : names) {
    name = layout.names.contains(name) ? layout.names.at(name) : name;
  }
  return names;
}

std::string record_cells(const std::string& key, const RunRecord& record,
                         const StudyLayout& layout) {
  std::string cells;
  for (const MetricInfo& metric : std::span(layout.measured).first(layout.measured.size() - 1)) {
    const auto found = record.metrics.find(metric.name);
    cells += ',';
    cells += csv_number(found == record.metrics.end() ? NAN : found->second);
  }
  if (layout.keeps_scores) {
    cells += "," + (record.metrics.empty() ? "" : scores_file(key));
  }
  return cells + (record.metrics.empty() ? ",\n" : fmt::format(",{:.4f}\n", record.seconds));
}

std::string test_lines(const Lineup& lineup, const Panel& panel,
                       const std::vector<std::string>& keys, const StudyLayout& layout) {
  const std::vector<bool> all(lineup.block.keys.size(), true);
  const std::string subject = lineup.subject.empty() ? "" : lineup.subject + ", ";
  std::string lines;
  for (const Comparison& comparison : panel.comparisons) {
    for (std::size_t setting = 0; setting < panel.points.size(); ++setting) {
      const std::string start = csv_cell(layout.datasets[panel.dataset].name) +
                                key_cells(keys, lineup.block, panel.points[setting], all);
      for (const MethodPair& pair : comparison.pairs[setting]) {
        const std::string a = subject + panel.names[pair.a];
        const std::string b = subject + panel.names[pair.b];
        lines +=
            fmt::format("{}{},{},{},{},{},{},{},{}\n", start,
                        csv_names({as_named({comparison.metric.name}, layout)[0], a, b}),
                        pair.test.pairs, csv_number(pair.test.difference), csv_number(pair.test.t),
                        csv_number(pair.test.p), csv_number(pair.adjusted_p),
                        csv_cell(verdict(pair, comparison.metric, a, b)), pair.test.name);
      }
    }
  }
  return lines;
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

std::vector<RunsWithCause> runs_by_cause(const StudyResults& results,
                                         std::string RunRecord::*cause) {
  std::vector<RunsWithCause> found;
  std::map<std::string, std::size_t> by_cause;
  std::set<const RunRecord*> seen;
  for (const auto& [block, entry, draw, record] : results.finished()) {
    if ((record.*cause).empty() || !seen.insert(&record).second) {
      continue;
    }
    const std::size_t at = by_cause.emplace(record.*cause, found.size()).first->second;
    if (at == found.size()) {
      found.push_back({record.*cause, 0, describe_run(results.layout, block, entry, draw)});
    }
    ++found[at].count;
  }
  return found;
}

}  // namespace

std::string results_csv(const StudyResults& results) {
  const StudyLayout& layout = results.layout;
  const std::vector<std::string> keys = varied_keys(layout);
  const bool has_folds = std::any_of(layout.datasets.begin(), layout.datasets.end(),
                                     [](const StudyLayout::Data& data) { return data.folds > 1; });
  std::string csv = "dataset,method" + csv_names(as_named(keys, layout)) +
                    (has_folds ? ",repeat,fold" : ",repeat");
  for (const MetricInfo& metric : std::span(layout.measured).first(layout.measured.size() - 1)) {
    csv += csv_names(as_named({metric.name}, layout));
  }
  csv += layout.keeps_scores ? ",scores,seconds\n" : ",seconds\n";
  std::set<std::string> written;
  for (const auto& [block, entry, draw, record] : results.finished()) {
    const StudyLayout::Data& data = layout.datasets[entry.dataset];
    const std::string start = fmt::format(
        "{},{}{},{}{}", csv_cell(data.name), csv_cell(layout.methods[entry.method].name),
        key_cells(keys, block, entry.point, entry.applies), draw / data.folds,
        has_folds ? fmt::format(",{}", draw % data.folds) : "");
    // A method that lacks the varied keys has the same runs at every point.
    if (written.insert(start + entry.runs.front()).second) {
      csv += start + record_cells(entry.runs[draw], record, layout);
    }
  }
  return csv;
}

std::string tests_csv(const std::vector<Section>& sections, const StudyLayout& layout) {
  const std::vector<std::string> keys = varied_keys(layout);
  std::string csv = "dataset" + csv_names(as_named(keys, layout)) +
                    ",metric,method_a,method_b,pairs,difference,t,p,p_holm,verdict,test\n";
  for (const Section& section : sections) {
    for (const Contest& contest : section.contests) {
      for (const Panel& panel : contest.panels) {
        csv += test_lines(contest.lineup, panel, keys, layout);
      }
    }
  }
  return csv;
}

std::string RunsWithCause::where() const {
  return count > 1 ? example + " and " + counted(count - 1, "other run") : example;
}

std::vector<RunsWithCause> failed_runs(const StudyResults& results) {
  return runs_by_cause(results, &RunRecord::error);
}

std::vector<RunsWithCause> inapplicable_runs(const StudyResults& results) {
  return runs_by_cause(results, &RunRecord::inapplicable);
}

}  // namespace hgl
