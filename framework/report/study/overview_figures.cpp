// The figures that sum up many comparisons.
#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <numeric>

#include "report/parts/gnuplot.hpp"
#include "report/study/summary.hpp"

namespace hgl {

// One unit of height is one line of text.
Figure ranks_figure(const RankedMethods& ranked) {
  const Ranking& ranking = ranked.ranking;
  const std::size_t count = ranking.order.size();
  const auto k = static_cast<double>(count);
  std::string commands;
  const auto line = [&](double x0, double y0, double x1, double y1, const std::string& style) {
    commands += fmt::format("set arrow from {},{} to {},{} nohead {}\n", x0, y0, x1, y1, style);
  };
  const auto label = [&](const std::string& text, double x, double y, const char* side) {
    commands += fmt::format("set label {} at {},{} {}\n", gnuplot_string(text), x, y, side);
  };
  const std::string ink = "lc rgb '#333333'";
  line(1, 0, k, 0, ink);
  for (std::size_t rank = 1; rank <= count; rank += 1 + count / 14) {
    line(static_cast<double>(rank), 0, static_cast<double>(rank), 0.25, ink);
    label(std::to_string(rank), static_cast<double>(rank), 0.75, "center");
  }
  const double reach = std::min(ranking.critical_difference, k - 1);
  line(1, 1.6, 1 + reach, 1.6, "lw 2 " + ink);
  label(fmt::format("critical difference {:.2f}{}", ranking.critical_difference,
                    ranking.critical_difference > reach ? " (off the scale)" : ""),
        1, 2.15, "left");
  const double overhang = 0.04 * (k - 1);
  const auto rank_at = [&](std::size_t place) { return ranking.mean_ranks[ranking.order[place]]; };
  double depth = 0;
  for (const auto& [first, last] : ranking.groups) {
    depth -= 0.4;
    line(rank_at(first) - overhang / 2, depth, rank_at(last) + overhang / 2, depth,
         "front lw 4 " + ink);
  }
  std::size_t longest = 0;
  for (std::size_t place = 0; place < count; ++place) {
    const bool left = 2 * place < count;
    const double y = depth - 0.8 - static_cast<double>(left ? place : count - 1 - place);
    const double end = left ? 1 - overhang : k + overhang;
    const std::size_t method = ranked.methods[ranking.order[place]];
    line(rank_at(place), 0, rank_at(place), y, "lw 1.8 " + method_colour(method));
    line(rank_at(place), y, end, y, "lw 1.8 " + method_colour(method));
    const std::string name = fmt::format(
        "{} ({:.2f})", shortened(ranked.names[ranking.order[place]], 28), rank_at(place));
    longest = std::max(longest, name.size());
    label(name, left ? end - overhang / 2 : end + overhang / 2, y, left ? "right" : "left");
  }
  const double bottom = depth - 0.6 - std::ceil(k / 2);
  constexpr int scale_width = 280;
  const int side_width =
      std::max((figure_width - scale_width) / 2, 20 + 8 * static_cast<int>(longest));
  const double side = (k - 1) * side_width / scale_width;
  commands += fmt::format(
      "unset border\nunset tics\nunset key\nset margins 0,0,0,0\nplot [{}:{}] [{}:2.9] 99\n",
      1 - side, k + side, bottom);
  return {ranked.name,
          scale_width + 2 * side_width,
          static_cast<int>(22 * (2.9 - bottom)),
          commands,
          fmt::format("Mean rank by {} over {} data sets; 1 is best. A bar joins methods that "
                      "Friedman's and Nemenyi's tests cannot tell apart.",
                      ranked.metric.title, ranked.datasets),
          400};
}

std::string time_plot(const Panel& panel, const StudyFormat& style) {
  const auto judged = std::ranges::find_if(
      panel.comparisons, [](const Comparison& other) { return other.metric.name != "seconds"; });
  if (judged == panel.comparisons.end()) {
    return "";
  }
  std::vector<std::pair<double, double>> points;
  std::string data;
  std::string plots;
  for (std::size_t at = 0; at < panel.methods.size(); ++at) {
    const double mean =
        overall_mean(*judged, at) * (is_in_percent(judged->metric, style) ? 100 : 1);
    if (panel.seconds[at] > 0 && !std::isnan(mean)) {
      points.emplace_back(panel.seconds[at], mean);
      data += fmt::format("$m{} << END\n{} {}\nEND\n", at, panel.seconds[at], mean);
      plots += fmt::format(", $m{} with points {} lw 1.8 {}", at,
                           method_marker(panel.methods[at], 0.9), method_colour(panel.methods[at]));
    }
  }
  if (points.size() < 2) {
    return "";
  }
  // The best result that each amount of time can buy.
  std::ranges::sort(points);
  const double sign = judged->metric.higher_is_better ? 1 : -1;
  double best = -HUGE_VAL;
  data += "$front << END\n";
  for (const auto& [seconds, mean] : points) {
    best = std::max(best, sign * mean);
    data += fmt::format("{} {}\n", seconds, sign * best);
  }
  const auto [low, high] = std::ranges::minmax(points, {}, &std::pair<double, double>::second);
  const double padding = std::max(0.08 * (high.second - low.second), 0.005);
  const double shortest = points.front().first / 1.6;
  const double longest = points.back().first * 1.6;
  std::string ticks;
  for (int power = -6; power < 7; ++power) {
    for (const int digit : {1, 2, 5}) {
      const double tick = digit * std::pow(10.0, power);
      if (tick >= shortest && tick <= longest && (digit == 1 || longest < 50 * shortest)) {
        ticks += fmt::format("{0}'{1:g}' {1}", ticks.empty() ? "" : ", ", tick);
      }
    }
  }
  return fmt::format(
      "{}END\nset logscale x\nset xrange [{}:{}]\nset xtics ({})\n"
      "set yrange [{}:{}]\nset xlabel 'seconds a run' offset 0,0.8\n"
      "set ylabel {} offset 1.2,0\nset grid xtics ytics lt 1 lc rgb '#e6e6e6'\n"
      "plot $front with steps dt 2 lc rgb '#999999'{}\n",
      data, shortest, longest, ticks, low.second - padding, high.second + padding,
      gnuplot_string(shortened(shown_title(judged->metric, style), 30)), plots);
}

std::optional<Figure> heat_figure(const HeatMap& map) {
  constexpr int plot_width = figure_width - 170;
  constexpr std::size_t max_named_rows = 25;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const std::vector<double>& row : map.means) {
    for (const double mean : row) {
      low = std::fmin(low, mean);
      high = std::fmax(high, mean);
    }
  }
  if (low > high) {
    return std::nullopt;
  }
  const double best = map.metric.higher_is_better ? high : low;
  const double spare = high - low < 0.002 ? 0.001 : 0;
  const bool has_room = map.columns.size() <= 11 && map.rows.size() <= max_named_rows;
  const std::vector<std::string> row_labels = place_settings(map.rows).labels;
  std::string cells;
  std::string labels;
  std::string ticks;
  for (std::size_t row = 0; row < map.rows.size(); ++row) {
    if (row % (1 + map.rows.size() / (max_named_rows + 1)) == 0) {
      ticks += fmt::format("{}{} {}", row == 0 ? "" : ", ", tick_label(row_labels[row]), row);
    }
    for (std::size_t column = 0; column < map.means[row].size(); ++column) {
      const double mean = map.means[row][column];
      if (std::isnan(mean)) {
        continue;
      }
      cells += fmt::format("{} {} {}\n", column, row, mean);
      if (has_room) {
        const bool is_dark = std::abs(mean - best) + spare < 0.4 * (high - low + 2 * spare);
        labels += fmt::format(
            "set label '{:.{}f}' at {},{} center front font 'Helvetica,{}' textcolor rgb '{}'\n",
            mean, decimal_places(mean, map.metric), column, row, map.columns.size() > 7 ? 10 : 12,
            is_dark ? "#ffffff" : "#1c2430");
      }
      if (same_result(mean, best) && high > low) {
        labels += fmt::format(
            "set object rect center {},{} size 1,1 front fs empty border rgb '#e69f00' lw 2.5\n",
            column, row);
      }
    }
  }
  Abscissa axis = place_settings(map.columns);
  std::iota(axis.positions.begin(), axis.positions.end(), 0.0);
  const int rows = static_cast<int>(map.rows.size());
  return Figure{
      map.name,
      figure_width,
      140 + std::clamp(32 * rows, 110, 500),
      fmt::format(
          "$cells << END\n{}END\n{}{}{}set xrange [-0.5:{}]\nset yrange [-0.5:{}]\n"
          "set ytics ({})\nset cbrange [{}:{}]\nset border 0\nset tics scale 0\n"
          "set palette defined (0 '#f4f8fb', 1 '#6baed6', 2 '#08306b') {}\n"
          "set xlabel {} offset 0,0.8\nset ylabel {}\nset cblabel {}\nset rmargin at screen 0.82\n"
          "plot $cells using 1:2:(0.5):(0.5):3 with boxxyerror fs solid border lc rgb "
          "'#ffffff' fc palette notitle\n",
          cells, frame_commands(), labels,
          abscissa_commands(axis, first_numbers<std::size_t>(map.columns.size()), plot_width),
          static_cast<double>(map.columns.size()) - 0.5, rows - 0.5, ticks, low - spare,
          high + spare, map.metric.higher_is_better ? "positive" : "negative",
          gnuplot_string(shortened(map.column_key, 60)), gnuplot_string(shortened(map.row_key, 30)),
          gnuplot_string(map.metric.title)),
      map.metric.title + " of " + map.title + ". The best is framed.",
      280};
}

}  // namespace hgl
