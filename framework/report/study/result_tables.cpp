#include <fmt/format.h>

#include <algorithm>

#include "report/study/summary.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::string to_places(double number, int places = 3) {
  const std::string text = std::isnan(number) ? "–" : fmt::format("{:.{}f}", number, places);
  return text.find_first_not_of("-0.") == std::string::npos && text[0] == '-' ? text.substr(1)
                                                                              : text;
}

std::string p_text(double p) { return p < 0.001 ? fmt::format("{:.1e}", p) : to_places(p); }

TableCell standing_cell(const Standing& standing, const MetricInfo& metric,
                        const StudyFormat& style) {
  const Estimate estimate = as_shown(standing.estimate, metric, style);
  int places = decimal_places(estimate.mean, metric, style);
  TableCell cell{to_places(estimate.mean, places), "", standing.best, standing.worse,
                 standing.better};
  if (estimate.margin > 0) {
    // A small interval shows its first digit, and never reads as none.
    while (estimate.margin * std::pow(10.0, places) <= 0.5) {
      ++places;
    }
    cell.margin = to_places(estimate.margin, places);
  }
  if (standing.incomplete && estimate.count > 0) {
    cell.text += fmt::format(" (n = {})", estimate.count);
  }
  return cell;
}

/// Gathers what a table shows, in order to explain just that.
class Legend {
 public:
  void add(const Panel& panel, const Comparison& comparison, const StudyLayout& layout) {
    const StudyLayout::Data& data = layout.datasets[panel.dataset];
    repeats_.insert(data.repeats);
    has_folds_ = has_folds_ || data.folds > 1;
    has_lone_repeat_ = has_lone_repeat_ || (data.folds > 1 && data.repeats == 1);
    reference_ = panel.reference ? panel.names[*panel.reference] : "";
    spread_ = layout.style.spread;
    directions_.insert(comparison.metric.higher_is_better);
    for (std::size_t setting = 0; setting < comparison.standings.size(); ++setting) {
      for (const Standing& standing : comparison.standings[setting]) {
        has_margin_ = has_margin_ || standing.estimate.margin > 0;
        has_constant_ = has_constant_ || standing.estimate.margin == 0;
        has_best_ = has_best_ || standing.best;
        has_dash_ = has_dash_ || standing.estimate.count == 0;
        has_gap_ = has_gap_ || (standing.incomplete && standing.estimate.count > 0);
      }
      for (const MethodPair& pair : comparison.pairs[setting]) {
        kinds_.insert(pair.test.kind);
        if (pair.test.kind == PairedTest::Kind::tested) {
          tests_.insert(pair.test.name);
        }
      }
    }
  }

  std::string text() const {
    const auto when = [](bool shown, const std::string& words) { return shown ? words : ""; };
    const std::string test = " (p < 0.05, with Holm's adjustment)." + questions();
    const bool tested = kinds_.contains(PairedTest::Kind::tested);
    return means() + when(has_margin_ && spread_ == "interval", " ± half the 95% interval") +
           when(has_margin_ && spread_ == "deviation", " ± one standard deviation") +
           when(has_margin_ && has_lone_repeat_ && spread_ == "interval",
                ", which for a single repeat is over its folds and allows for their overlap") +
           (directions_.size() > 1       ? "."
            : directions_.contains(true) ? "; higher is better."
                                         : "; lower is better.") +
           when(has_constant_ && spread_ != "none",
                " A figure with no spread was the same every time.") +
           when(has_gap_, " n counts the runs with a result, where some have none.") +
           when(has_best_, " The best is in bold.") +
           when(tested && reference_.empty(), " ↓: significantly worse than the best" + test) +
           when(tested && !reference_.empty(),
                " ↓ and ↑: significantly worse and better than " + reference_ + test) +
           when(kinds_.contains(PairedTest::Kind::one_sample) && (has_margin_ || has_constant_),
                " A difference that never varied cannot be tested, and has no mark.") +
           when(has_dash_, " A dash: the method does not apply there, or gave no result.");
  }

 private:
  std::string questions() const {
    static const std::map<std::string, std::string> asked{
        {"draws",
         " A paired t-test over the draws asks whether the lead holds on this data for other "
         "labelled rows."},
        {"corrected",
         " The corrected resampled t-test asks whether the lead holds for other data of this "
         "kind."},
        {"rows",
         " On one split, a paired t-test over the test rows, or their groups, asks whether these "
         "fitted models keep the lead on other such rows."},
        {"wilcoxon",
         " Wilcoxon's signed-rank test asks whether the lead holds on this data from run to run, "
         "or on one split, over its test rows."}};
    std::string text;
    for (const std::string& name : tests_) {
      text += asked.contains(name) ? asked.at(name) : "";
    }
    return text;
  }

  std::string means() const {
    const std::size_t max = *repeats_.rbegin();
    if (max == 1) {
      return has_folds_ ? "Means over the folds of one repeat" : "Results of one repeat";
    }
    return fmt::format("Means of {}{} repeats{}",
                       repeats_.size() > 1 ? fmt::format("{} to ", *repeats_.begin()) : "", max,
                       has_folds_ ? " (with folds, each a whole cross-validation)" : "");
  }

  std::set<std::size_t> repeats_;
  std::set<PairedTest::Kind> kinds_;
  std::set<std::string> tests_;
  std::string spread_;
  std::string reference_;
  std::set<bool> directions_;
  bool has_folds_ = false;
  bool has_lone_repeat_ = false;
  bool has_margin_ = false;
  bool has_constant_ = false;
  bool has_best_ = false;
  bool has_dash_ = false;
  bool has_gap_ = false;
};

/// Adds each contender's mean rank and wins below `cases`, which have one standing for each.
void add_ranks_and_wins(ResultTable& table, const std::vector<const std::vector<Standing>*>& cases,
                        const MetricInfo& metric) {
  const std::size_t count = cases.front()->size();
  std::vector<double> rank_sums(count);
  std::vector<std::size_t> wins(count);
  std::size_t ranked = 0;
  for (const std::vector<Standing>* standings : cases) {
    std::vector<double> means;
    for (const Standing& standing : *standings) {
      wins[means.size()] += standing.best ? 1 : 0;
      means.push_back(standing.estimate.mean);
    }
    if (std::ranges::none_of(means, [](double mean) { return std::isnan(mean); })) {
      std::ranges::transform(rank_sums, ranks_of(means, metric.higher_is_better), rank_sums.begin(),
                             std::plus<>());
      ++ranked;
    }
  }
  std::vector<TableCell> rank_row(table.left_columns);
  std::vector<TableCell> win_row(table.left_columns);
  rank_row[0].text = "mean rank";
  win_row[0].text = "wins";
  const double best_sum = std::ranges::min(rank_sums);
  const std::size_t max_wins = std::ranges::max(wins);
  for (std::size_t at = 0; at < count; ++at) {
    rank_row.push_back({to_places(rank_sums[at] / static_cast<double>(ranked), 2), "",
                        ranked > 0 && rank_sums[at] == best_sum});
    win_row.push_back({std::to_string(wins[at]), "", max_wins > 0 && wins[at] == max_wins});
  }
  table.rows.insert(table.rows.end(), {rank_row, win_row});
  table.footer_rows = 2;
  const std::string what = table.left_columns > 1 ? "case" : "data set";
  table.legend += fmt::format(
      " Mean rank (1 is best) is over the {}{}. Wins count best means, "
      "shared ones too.",
      counted(ranked, what), ranked < cases.size() ? " with no dash" : "");
}

ResultTable turned(const ResultTable& table, const std::string& corner) {
  ResultTable result{table.caption, {corner}, {}, 1, table.legend};
  for (const std::vector<TableCell>& row : table.rows) {
    result.header.push_back(row[0].text);
  }
  for (std::size_t column = 1; column < table.header.size(); ++column) {
    result.rows.push_back({TableCell{table.header[column]}});
    for (const std::vector<TableCell>& row : table.rows) {
      result.rows.back().push_back(row[column]);
    }
  }
  return result;
}

std::string main_caption(const Section& section, const Lineup& lineup, const std::string& title) {
  const StudyLayout::Block& block = lineup.block;
  std::string caption = title + (lineup.subject.empty() ? "" : " of " + lineup.subject);
  const std::vector<std::size_t> varying = varying_keys(block);
  for (std::size_t key = 0; key < block.keys.size(); ++key) {
    if (std::ranges::count(varying, key) == 0) {
      caption += fmt::format(", {} = {}", key_title(block, key), block.points[0][key]);
    }
  }
  return section.title + ": " + caption;
}

}  // namespace

bool is_in_percent(const MetricInfo& metric, const StudyFormat& style) {
  static const std::set<std::string> no_shares{"seconds", "coverage", "log_loss",
                                               "brier",   "rmse",     "mae"};
  return style.percent && !no_shares.contains(metric.name);
}

std::string shown_title(const MetricInfo& metric, const StudyFormat& style) {
  return metric.title + (is_in_percent(metric, style) ? " (%)" : "");
}

Estimate as_shown(Estimate estimate, const MetricInfo& metric, const StudyFormat& style) {
  const double factor = is_in_percent(metric, style) ? 100 : 1;
  estimate.mean *= factor;
  estimate.margin = factor * (style.spread == "interval"    ? estimate.margin
                              : style.spread == "deviation" ? estimate.deviation
                                                            : 0);
  return estimate;
}

int decimal_places(double value, const MetricInfo& metric, const StudyFormat& style) {
  if (metric.name == "seconds" && value > 0) {
    return std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 4);
  }
  return style.digits >= 0 && (!style.percent || is_in_percent(metric, style)) ? style.digits
         : is_in_percent(metric, style)                                        ? 1
                                                                               : 3;
}

namespace {

ResultTable upright_table(const Section& section, const Contest& contest, std::size_t metric,
                          const StudyLayout& layout, Legend& legend) {
  const StudyLayout::Block& block = contest.lineup.block;
  const Panel& first = contest.panels.front();
  const MetricInfo& info = first.comparisons[metric].metric;
  std::vector<std::size_t> others = varying_keys(block);
  others.erase(others.begin(), others.begin() + std::ssize(axis_keys(block)));

  ResultTable table{main_caption(section, contest.lineup, shown_title(info, layout.style)),
                    {"data set"}};
  for (const std::size_t key : others) {
    table.header.push_back(key_title(block, key));
  }
  if (!first.axis.empty()) {
    table.header.push_back(first.axis);
  }
  table.left_columns = table.header.size();
  table.header.insert(table.header.end(), first.names.begin(), first.names.end());
  std::vector<const std::vector<Standing>*> cases;
  for (const Panel& panel : contest.panels) {
    if (panel.methods != first.methods) {
      continue;  // Only an edited study.json could say so.
    }
    legend.add(panel, panel.comparisons[metric], layout);
    for (std::size_t setting = 0; setting < panel.settings.size(); ++setting) {
      std::vector<TableCell>& row = table.rows.emplace_back();
      row.push_back({layout.datasets[panel.dataset].name});
      for (const std::size_t key : others) {
        row.push_back({block.points[panel.points[setting]][key]});
      }
      row.resize(table.left_columns, {panel.settings[setting]});
      cases.push_back(&panel.comparisons[metric].standings[setting]);
      for (const Standing& standing : *cases.back()) {
        row.push_back(standing_cell(standing, info, layout.style));
      }
    }
  }
  table.legend = legend.text();
  // Settings of one data set are a curve, which ranks would only repeat.
  if (first.methods.size() > 1 && first.dataset != contest.panels.back().dataset &&
      !contest.is_one_table()) {
    add_ranks_and_wins(table, cases, info);
  }
  return table;
}

/// A row a variant, and a column for each data set and metric.
ResultTable ablation_table(const Section& section, const Contest& contest,
                           const StudyLayout& layout) {
  const std::vector<Comparison>& metrics = contest.panels.front().comparisons;
  ResultTable all;
  Legend legend;
  std::vector<std::string> titles;
  for (std::size_t metric = 0; metric < metrics.size(); ++metric) {
    ResultTable part = upright_table(section, contest, metric, layout, legend);
    titles.push_back(shown_title(metrics[metric].metric, layout.style));
    for (std::vector<TableCell>& row : part.rows) {
      row[0].text = part.rows.size() == 1 ? titles.back()
                    : metrics.size() == 1 ? row[0].text
                                          : row[0].text + ": " + titles.back();
      all.rows.push_back(row);
    }
    all.header = part.header;
  }
  all.caption =
      main_caption(section, contest.lineup, list_names(titles)) +
      (contest.panels.size() == 1 ? " on " + layout.datasets[contest.panels.front().dataset].name
                                  : "");
  all.legend = legend.text();
  return turned(all, "variant");
}

}  // namespace

ResultTable main_table(const Section& section, const Contest& contest, std::size_t metric,
                       const StudyLayout& layout) {
  constexpr std::size_t max_upright_contenders = 6;
  Legend legend;
  ResultTable table = contest.is_one_table()
                          ? ablation_table(section, contest, layout)
                          : upright_table(section, contest, metric, layout, legend);
  const std::size_t contenders = contest.panels.front().methods.size();
  if (!contest.is_one_table() && table.left_columns == 1 &&
      contenders > std::max(max_upright_contenders, table.rows.size() - table.footer_rows)) {
    table = turned(table, contest.lineup.subject.empty() ? "method" : "setting");
  } else if (table.left_columns > 1 &&
             contest.panels.front().dataset == contest.panels.back().dataset) {
    table.caption += " on " + table.rows.front().front().text;
    table.header.erase(table.header.begin());
    std::ranges::for_each(table.rows, [](auto& row) { row.erase(row.begin()); });
    --table.left_columns;
  }
  table.label = metric < contest.tables.size() ? contest.tables[metric] : "";
  return table;
}

ResultTable tests_table(const Panel& panel, const Comparison& comparison) {
  ResultTable table{fmt::format("{} on {}", comparison.metric.title, panel.title),
                    {"A", "B", "verdict", "A − B", "p", "p (Holm)"},
                    {},
                    3};
  for (std::size_t setting = 0; setting < panel.settings.size(); ++setting) {
    for (const MethodPair& pair : comparison.pairs[setting]) {
      const std::string& a = panel.names[pair.a];
      const std::string& b = panel.names[pair.b];
      table.rows.push_back({{a},
                            {b},
                            {verdict(pair, comparison.metric, a, b)},
                            {to_places(pair.test.difference)},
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

ResultTable ranks_table(const RankedMethods& ranked) {
  const Ranking& ranking = ranked.ranking;
  ResultTable table{fmt::format("{} over {} data sets: ", ranked.metric.title, ranked.datasets),
                    {"method", "mean rank"}};
  table.caption +=
      std::isnan(ranking.p)
          ? "no difference"
          : fmt::format("Friedman statistic {:.2f}, p = {}, critical difference {:.2f}",
                        ranking.statistic, p_text(ranking.p), ranking.critical_difference);
  table.label = ranked.name;
  table.legend = "The best is in bold. ↓: significantly worse than it, by Nemenyi's test.";
  const double best = ranking.mean_ranks[ranking.order.front()];
  for (const std::size_t at : ranking.order) {
    const double rank = ranking.mean_ranks[at];
    const bool worse = ranking.p < significance_level && rank - best >= ranking.critical_difference;
    table.rows.push_back(
        {{ranked.names[at]}, {to_places(rank, 2), "", same_result(rank, best), worse}});
  }
  return table;
}

}  // namespace hgl
