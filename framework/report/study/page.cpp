// A study's report.html.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/parts/html.hpp"
#include "report/study/report.hpp"
#include "report/study/summary.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Past this, tests.csv serves better than a page.
constexpr std::size_t max_listed_rows = 400;
constexpr std::size_t max_open_rows = 30;

std::string duration_text(double seconds) {
  return seconds < 1      ? fmt::format("{:.3f} s", seconds)
         : seconds < 100  ? fmt::format("{:.2f} s", seconds)
         : seconds < 6000 ? fmt::format("{:.1f} min", seconds / 60)
                          : fmt::format("{:.1f} h", seconds / 3600);
}

class PageWriter {
 public:
  PageWriter(const StudyResults& results, const std::vector<Figure>& figures)
      : results_(results), layout_(results.layout), figures_(figures) {
    for (const FinishedRun& run : results.finished()) {
      if (run.record.inapplicable.empty()) {
        by_method_[{run.entry.dataset, run.entry.method}].insert(&run.record);
      }
    }
  }

  std::string write(const std::vector<Section>& sections, const std::string& note) {
    add_header(note);
    add_causes("Failed runs", failed_runs(results_));
    for (const Section& section : sections) {
      add_section(section);
    }
    add_causes("Where a method does not apply", inapplicable_runs(results_));
    add_costs();
    add_warnings();
    add_settings();
    return page_.finish(layout_.title);
  }

 private:
  void add_header(const std::string& note) {
    double seconds = 0;
    for (const auto& [key, record] : results_.records) {
      seconds += record.seconds;
    }
    const auto fact = [](std::size_t count, const char* noun) {
      return fmt::format("<li><b>{}</b> {}{}</li>", count, noun, count == 1 ? "" : "s");
    };
    page_.add(element("h1", layout_.title));
    page_.add(fmt::format("<ul class=\"facts\">{}{}{}<li><b>{}</b> in all runs</li></ul>\n",
                          fact(layout_.methods.size(), "method"),
                          fact(layout_.datasets.size(), "data set"),
                          fact(results_.records.size(), "distinct run"), duration_text(seconds)));
    if (results_.missing > 0) {
      page_.add(alert_box(fmt::format("This study is unfinished: {} still to be done.",
                                      counted(results_.missing, "run is", "runs are"))));
    }
    if (results_.failed > 0) {
      page_.add(alert_box(fmt::format("{} failed. Means leave them out, and then show their n.",
                                      counted(results_.failed, "run"))));
    }
    page_.add(note.empty() ? "" : alert_box(note));
  }

  void add_causes(const std::string& heading, const std::vector<RunsWithCause>& causes) {
    ResultTable table{"", {"cause", "first in", "runs"}, {}, 2};
    for (const RunsWithCause& runs : causes) {
      table.rows.push_back({{runs.error}, {runs.example}, {std::to_string(runs.count)}});
    }
    if (!table.rows.empty()) {
      page_.add_heading(heading);
      page_.add(to_html(table));
    }
  }

  std::string figure_named(const std::string& name) const {
    const auto figure = std::find_if(figures_.begin(), figures_.end(),
                                     [&](const Figure& other) { return other.name == name; });
    return figure == figures_.end() ? "" : figure_html(*figure, figure->caption);
  }

  /// Each metric's main table, and the tests behind its marks.
  void add_contest(const Section& section, const Contest& contest) {
    std::string tables;
    for (std::size_t metric = 0; metric < contest.tables.size(); ++metric) {
      const ResultTable table = main_table(section, contest, metric, layout_);
      const std::string file = "tables/" + contest.tables[metric] + ".tex";
      tables += table.rows.size() > max_listed_rows ? element("p", table.caption + ": see " + file)
                : table.rows.size() > max_open_rows ? folded(table.caption, to_html(table))
                                                    : to_html(table);
    }
    std::string tests;
    bool repeats_agree = true;
    for (const Panel& panel : contest.panels) {
      for (const Comparison& comparison : panel.comparisons) {
        const ResultTable table = tests_table(panel, comparison);
        tests += table.rows.size() > max_listed_rows
                     ? element("p", table.caption + ": see tests.csv")
                 : table.rows.empty() ? ""
                                      : to_html(table);
        for (const std::vector<Standing>& standings : comparison.standings) {
          for (const Standing& standing : standings) {
            repeats_agree = repeats_agree && standing.estimate.margin == 0;
          }
        }
      }
    }
    if (repeats_agree && !tables.empty()) {
      page_.add(
          "<p>Every repeat gave the same result, as nothing here is drawn at random, so there are "
          "no intervals.</p>\n");
    }
    page_.add(boxed("tables", tables));
    page_.add(tests.empty()
                  ? ""
                  : folded(contest.lineup.subject.empty()
                               ? "Paired tests"
                               : "Paired tests between the settings of " + contest.lineup.subject,
                           boxed("tables", tests)));
  }

  void add_figures(const Section& section) {
    std::string figures;
    for (const std::string& name : section.curves) {
      figures += figure_named(name);
    }
    for (const HeatMap& map : section.heat_maps) {
      figures += figure_named(map.name);
    }
    page_.add(boxed(section.heat_maps.empty() ? "panels" : "figures",
                    figures + figure_named(section.time_figure)));
  }

  void add_section(const Section& section) {
    page_.add_heading(section.title);
    if (section.contests.front().lineup.block.tunes_once) {
      page_.add(
          "<p>In each repeat, methods keep the values that tuning chose with nothing "
          "varied.</p>\n");
    }
    for (const Contest& contest : section.contests) {
      add_contest(section, contest);
    }
    add_figures(section);
    if (section.rankings.empty()) {
      return;
    }
    std::string figures;
    std::string tables;
    for (const RankedMethods& ranked : section.rankings) {
      figures += figure_named(ranked.name);
      tables += to_html(ranks_table(ranked));
    }
    page_.add(fmt::format(
        "<h3>Across data sets</h3>\n<p>Each data set ranks the methods by their mean over the "
        "settings; 1 is best. A bar joins methods that Friedman's and Nemenyi's tests cannot tell "
        "apart.{}</p>\n{}{}",
        section.rankings.front().datasets < 5
            ? " With so few data sets, these tests can show very little."
            : "",
        boxed("figures", figures), boxed("tables", tables)));
  }

  /// "method.k = 10 (70%), ...": each key's commonest value.
  static std::string commonest_choices(const std::set<const RunRecord*>& records) {
    std::map<std::string, std::map<std::string, std::size_t>> counts;
    for (const RunRecord* record : records) {
      for (const auto& [key, value] : record->tuned) {
        ++counts[key][value];
      }
    }
    std::string text;
    for (const auto& [key, values] : counts) {
      auto commonest = values.begin();
      std::size_t total = 0;
      for (auto value = values.begin(); value != values.end(); ++value) {
        total += value->second;
        commonest = value->second > commonest->second ? value : commonest;
      }
      text += fmt::format("{}{}\u00a0=\u00a0{}\u00a0({}%)", text.empty() ? "" : ", ", key,
                          commonest->first, 100 * commonest->second / total);
    }
    return text.empty() ? "not tuned" : text;
  }

  void add_costs() {
    ResultTable table{
        "",
        {"data set", "method", "values that tuning chose most often", "runs", "mean time"},
        {},
        3};
    for (const auto& [place, records] : by_method_) {
      double seconds = 0;
      for (const RunRecord* record : records) {
        seconds += record->seconds / static_cast<double>(records.size());
      }
      table.rows.push_back({{layout_.datasets[place.first].name},
                            {layout_.methods[place.second].name},
                            {commonest_choices(records)},
                            {std::to_string(records.size())},
                            {duration_text(seconds)}});
    }
    page_.add_heading("Tuning and time");
    page_.add(to_html(table) +
              "<p>A time includes tuning, and the full cost of all transforms and neighbours that "
              "the run shared with others.</p>\n");
    if (std::ranges::any_of(results_.records,
                            [](const auto& run) { return !run.second.counts_shared_work; })) {
      page_.add(
          "<p>Some runs are from release 1.0, which charged shared work only to the first run that "
          "needed it. Their times may be too low, and the figures leave them out.</p>\n");
    }
  }

  void add_warnings() {
    ResultTable table{
        "", {"data set", "method", "one of its warnings", "runs with warnings"}, {}, 3};
    for (const auto& [place, records] : by_method_) {
      std::set<std::string> warnings;
      std::size_t runs = 0;
      for (const RunRecord* record : records) {
        warnings.insert(record->warnings.begin(), record->warnings.end());
        runs += record->warnings.empty() ? 0 : 1;
      }
      if (runs > 0) {
        const std::string others =
            warnings.size() > 1 ? " (and " + counted(warnings.size() - 1, "other") + ")" : "";
        table.rows.push_back({{layout_.datasets[place.first].name},
                              {layout_.methods[place.second].name},
                              {*warnings.begin() + others},
                              {std::to_string(runs)}});
      }
    }
    if (!table.rows.empty()) {
      page_.add_heading("Warnings");
      page_.add(to_html(table) + "<p>Each run's file under runs/ holds all its warnings.</p>\n");
    }
  }

  void add_settings() {
    std::set<std::string> releases;
    for (const auto& [key, record] : results_.records) {
      releases.insert(record.release);
    }
    page_.add_heading("Settings");
    page_.add(element("p", fmt::format("Run by hgl {} with seed {}, from {}:",
                                       list_names({releases.begin(), releases.end()}), layout_.seed,
                                       layout_.file.empty() ? "these settings" : layout_.file)));
    page_.add(element("pre", layout_.yaml));
    ResultTable table{"", {"data set", "views", "fingerprint", "rows", "labels", "repeats"}, {}, 3};
    std::string files;
    for (const StudyLayout::Data& data : layout_.datasets) {
      table.rows.push_back({{data.name},
                            {list_names(data.views)},
                            {data.fingerprint},
                            {std::to_string(data.rows)},
                            {std::to_string(data.labels)},
                            {data.folds > 1 ? fmt::format("{} × {} folds", data.repeats, data.folds)
                                            : std::to_string(data.repeats)}});
      files += folded("Data set " + data.name,
                      element("pre", data.yaml.empty() ? "given in memory" : data.yaml));
    }
    for (const StudyLayout::Contender& method : layout_.methods) {
      files += folded("Method " + method.name, element("pre", method.yaml));
    }
    page_.add(to_html(table) + files);
  }

  const StudyResults& results_;
  const StudyLayout& layout_;
  const std::vector<Figure>& figures_;
  /// The distinct runs of each data set and method.
  std::map<std::pair<std::size_t, std::size_t>, std::set<const RunRecord*>> by_method_;
  HtmlPage page_;
};

}  // namespace

std::string report_page(const StudyResults& results, const std::vector<Section>& sections,
                        const std::vector<Figure>& figures, const std::string& note) {
  return PageWriter(results, figures).write(sections, note);
}

}  // namespace hgl
