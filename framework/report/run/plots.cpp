#include <fmt/format.h>

#include "report/run/page.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr int plot_side = 400;
constexpr std::size_t max_curve_points = 400;
constexpr std::size_t max_plotted_values = 6;

/// A score, and whether its cell is positive.
using Cases = std::vector<std::pair<double, bool>>;

/// The known cells of the one label that matters, or else of all; the highest first.
Cases cases_of(const arma::mat& scores, const arma::mat& truth, std::optional<Index> positive) {
  Cases cases;
  for (std::size_t cell = 0; cell < scores.n_elem; ++cell) {
    if (truth[cell] != 0 && positive.value_or(cell % truth.n_rows) == cell % truth.n_rows) {
      cases.emplace_back(scores[cell], truth[cell] > 0);
    }
  }
  std::ranges::sort(cases, std::greater());
  return cases;
}

Figure square_figure(const std::string& name, const std::string& points, const std::string& x,
                     const std::string& y, const std::string& plot,
                     const std::string& range = "[-0.02:1.02]") {
  return {name, plot_side, plot_side - 20,
          fmt::format("$p << END\n{0}END\n{1}unset key\nset xrange {2}\nset yrange {2}\n"
                      "set xlabel {3} offset 0,0.8\nset ylabel {4} offset 1,0\n"
                      "set grid lt 1 lc rgb '#eeeeee'\nplot {5} {6}\n",
                      points, frame_commands(), range, gnuplot_string(x), gnuplot_string(y), plot,
                      method_colour(0))};
}

std::string beside(const std::string& chance, const char* style) {
  return fmt::format("{} with lines dt 2 lc rgb '#999999', $p {}", chance, style);
}

void add_curves(const Cases& cases, const std::string& scope, RunFigures& made) {
  const auto positives =
      static_cast<double>(std::ranges::count(cases, true, &Cases::value_type::second));
  const double negatives = static_cast<double>(cases.size()) - positives;
  if (positives == 0 || negatives == 0) {
    return;
  }
  std::string roc = "0 0\n";
  std::string precision;
  double hits = 0;
  double drawn = 0;
  for (std::size_t at = 0; at < cases.size(); ++at) {
    hits += cases[at].second ? 1 : 0;
    const double false_rate = (static_cast<double>(at + 1) - hits) / negatives;
    const bool is_last = at + 1 == cases.size();
    if (is_last || (cases[at + 1].first < cases[at].first &&
                    false_rate + hits / positives >= drawn + 2.0 / max_curve_points)) {
      drawn = false_rate + hits / positives;
      roc += fmt::format("{:.4f} {:.4f}\n", false_rate, hits / positives);
      precision +=
          fmt::format("{:.4f} {:.4f}\n", hits / positives, hits / static_cast<double>(at + 1));
    }
  }
  made.figures.push_back(square_figure("roc", roc, "false alarms, of all negatives",
                                       "found, of all positives", beside("x", "with lines lw 2")));
  made.captions.push_back("ROC curve" + scope +
                          ". Each point is a cut-off; the dashed line is guessing.");
  made.figures.push_back(square_figure(
      "precision", precision, "found, of all positives", "right, of all flagged",
      beside(fmt::format("{:.6f}", positives / (positives + negatives)), "with lines lw 2")));
  made.captions.push_back("Precision-recall curve" + scope + ". The dashed line is guessing.");
}

void add_calibration(const Cases& cases, const std::string& scope, RunFigures& made) {
  constexpr double min_rows_a_point = 10;
  std::string points;
  double sum = 0;
  double hits = 0;
  double count = 0;
  for (std::size_t at = 0; at < cases.size(); ++at) {
    sum += cases[at].first;
    hits += cases[at].second ? 1 : 0;
    ++count;
    const bool ends_tenth = at + 1 == cases.size() ||
                            std::ceil(10 * cases[at + 1].first) < std::ceil(10 * cases[at].first);
    if (ends_tenth && count >= min_rows_a_point) {
      const double share = (hits + 2) / (count + 4);
      const double margin = 1.96 * std::sqrt(share * (1 - share) / (count + 4));
      points += fmt::format("{:.4f} {:.4f} {:.4f} {:.4f}\n", sum / count, hits / count,
                            std::max(share - margin, 0.0), std::min(share + margin, 1.0));
      sum = hits = count = 0;
    }
  }
  if (!points.empty()) {
    made.figures.push_back(square_figure("calibration", points, "predicted probability",
                                         "share that was positive",
                                         beside("x", "with yerrorbars pt 7 ps 0.6 lw 1.5")));
    made.captions.push_back(
        "Calibration" + scope +
        ", with 95% intervals. On the dashed line, a probability means what it says.");
  }
}

/// Each point stands on a grid of 60 by 60, which is too coarse to give a row's value away.
void add_scatter(const arma::rowvec& truth, const arma::rowvec& predicted, const std::string& name,
                 RunFigures& made) {
  const arma::uvec known = arma::find_finite(truth);
  const arma::mat both = arma::join_rows(truth(known), predicted(known));
  if (both.empty() || both.min() == both.max()) {
    return;
  }
  const double step = (both.max() - both.min()) / 60;
  std::map<std::pair<double, double>, double> counts;
  for (std::size_t row = 0; row < both.n_rows; ++row) {
    ++counts[{std::round(both(row, 1) / step), std::round(both(row, 0) / step)}];
  }
  std::string points;
  for (const auto& [place, count] : counts) {
    points += fmt::format("{:.5g} {:.5g} {:.2f}\n", place.first * step, place.second * step,
                          0.3 + 0.08 * std::log(count));
  }
  made.figures.push_back(square_figure(
      "values" + std::to_string(made.figures.size()), points, "predicted " + shortened(name, 30),
      "true " + shortened(name, 30), beside("x", "with points pt 7 ps variable"),
      fmt::format("[{}:{}]", (std::round(both.min() / step) - 2) * step,
                  (std::round(both.max() / step) + 2) * step)));
  made.captions.emplace_back(
      "Predicted against true. On the dashed line they agree; a larger dot is more rows.");
}

}  // namespace

RunFigures run_figures(const Appraisal& appraisal, const Report& report) {
  const Task& task = report.dataset.task;
  const Scores& scores = appraisal.prediction.scores;
  RunFigures made;
  if (task.continuous) {
    for (std::size_t at = 0; at < std::min<std::size_t>(appraisal.truth.n_rows, max_plotted_values);
         ++at) {
      add_scatter(appraisal.truth.row(at), scores.values.row(at), task.label_names[at], made);
    }
    return made;
  }
  const std::optional<Index> positive = report.outcome.positive;
  const std::string scope = positive          ? ""
                            : task.multiclass ? " of all classes together"
                                              : " of all labels together";
  add_curves(cases_of(scores.values, appraisal.truth, positive), scope, made);
  add_calibration(cases_of(scores.probabilities, appraisal.truth, positive), scope, made);
  return made;
}

Figure importance_figure(std::span<const Importance> columns) {
  std::string bars;
  std::string ticks;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    bars += fmt::format("{} {} {}\n", at, columns[at].loss_added, columns[at].chance);
    ticks += fmt::format("{}{} {}", at == 0 ? "" : ", ",
                         tick_label(shortened(columns[at].column, 18)), at);
  }
  return {
      "columns", plot_side + 40, 80 + 22 * static_cast<int>(columns.size()),
      fmt::format("$p << END\n{}END\n{}unset key\nset xrange [0:{}]\nset yrange [{}:-0.6]\n"
                  "set ytics ({}) scale 0\nset xtics {:.1g}\nset rmargin 3\nset xlabel 'loss added "
                  "without it' offset 0,0.6\n"
                  "plot $p using 2:1:(0):2:($1-0.35):($1+0.35) with boxxyerror fs solid noborder "
                  "{}, $p using 3:($1-0.45):(0):(0.9) with vectors nohead lw 2 {}\n",
                  bars, frame_commands(), 1.05 * columns.front().loss_added,
                  static_cast<double>(columns.size()) - 0.4, ticks,
                  columns.front().loss_added / 3.5, method_colour(5), method_colour(1))};
}

}  // namespace hgl
