#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "report/parts/gnuplot.hpp"
#include "report/study/summary.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// More bands than these hide each other, so intervals become bars set side by side.
constexpr std::size_t max_bands = 3;

/// A range that holds every interval, or nothing if there is no result.
std::optional<std::string> value_range(const Comparison& comparison, const StudyFormat& style) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const std::vector<Standing>& standings : comparison.standings) {
    for (const Standing& standing : standings) {
      const Estimate shown = as_shown(standing.estimate, comparison.metric, style);
      const double margin = std::fmax(shown.margin, 0);
      // An interval may reach below 0 where its metric cannot.
      low = std::fmin(low,
                      shown.mean >= 0 ? std::max(shown.mean - margin, 0.0) : shown.mean - margin);
      high = std::fmax(high, shown.mean + margin);
    }
  }
  if (low > high) {
    return std::nullopt;
  }
  const double padding = std::max(0.06 * (high - low), std::min(0.005, high > 0 ? high / 10 : 1));
  return fmt::format("[{}:{}]", low - padding, high + padding);
}

/// Position, mean, and the interval's ends. A blank line breaks the curve at a missing result.
std::string estimate_line(double position, const Estimate& estimate) {
  const double margin = std::fmax(estimate.margin, 0);
  return estimate.count == 0 ? "\n"
                             : fmt::format("{} {} {} {}\n", position, estimate.mean,
                                           estimate.mean - margin, estimate.mean + margin);
}

/// The width over which the methods' points at one setting are spread.
double spread_of(const Abscissa& axis, const std::vector<std::size_t>& order, std::size_t methods) {
  const double span = axis.positions[order.back()] - axis.positions[order.front()];
  double spread = span * std::min(0.007 * static_cast<double>(methods), 0.06);
  for (std::size_t at = 1; at < order.size(); ++at) {
    spread = std::min(spread, 0.5 * (axis.positions[order[at]] - axis.positions[order[at - 1]]));
  }
  return methods > max_bands ? spread : 0;
}

constexpr int panel_width = 290;

/// Empty if there is no result.
std::string curves_plot(const Panel& panel, const Comparison& comparison,
                        const StudyFormat& style) {
  const std::optional<std::string> range = value_range(comparison, style);
  if (!range) {
    return "";
  }
  const Abscissa axis = place_settings(panel.settings);
  auto order = first_numbers<std::size_t>(panel.settings.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t at) { return axis.positions[at]; });
  const std::size_t count = panel.methods.size();
  const double spread = spread_of(axis, order, count);
  std::string data;
  std::string intervals;
  std::string curves;
  for (std::size_t at = 0; at < count; ++at) {
    const double place = (static_cast<double>(at) + 0.5) / static_cast<double>(count) - 0.5;
    std::string lines;
    for (const std::size_t setting : order) {
      lines += estimate_line(
          axis.positions[setting] + spread * place,
          as_shown(comparison.standings[setting][at].estimate, comparison.metric, style));
    }
    if (trim(lines).empty()) {
      continue;
    }
    data += fmt::format("$m{} << END\n{}END\n", at, lines);
    const std::string colour = method_colour(panel.methods[at]);
    const std::string marker = method_marker(panel.methods[at]);
    intervals += fmt::format("$m{} using {} {}, ", at,
                             count <= max_bands
                                 ? "1:3:4 with filledcurves fs transparent solid 0.15 noborder"
                                 : "1:3:(0):($4-$3) with vectors nohead lw 1",
                             colour);
    curves += fmt::format("{}$m{} using 1:2 with {} lw {} {}", curves.empty() ? "" : ", ", at,
                          panel.flat[at] ? "lines dt 2" : "linespoints " + marker,
                          count > max_bands ? 1.4 : 1.8, colour);
  }
  return fmt::format(
      "{}{}set yrange {}\nset xlabel {} offset 0,0.8\nset ylabel {} offset 1.2,0\n"
      "set grid ytics lt 1 lc rgb '#e6e6e6'\nplot {}{}\n",
      data, abscissa_commands(axis, order, panel_width - 70), *range,
      gnuplot_string(shortened(panel.axis, 40)),
      gnuplot_string(shortened(shown_title(comparison.metric, style), 30)), intervals, curves);
}

/// The plots in rows, with one key below them. Only several need to be told apart by a heading.
std::optional<Figure> panel_figure(const std::string& name, const std::string& caption,
                                   const std::vector<Panel>& panels,
                                   const std::function<std::string(const Panel&)>& plot_of,
                                   const StudyFormat& style) {
  constexpr std::size_t max_panels = 24;
  constexpr int key_line = 18;
  std::vector<std::pair<std::string, std::string>> plots;
  for (const Panel& panel : panels) {
    if (std::string plot = plot_of(panel); !plot.empty() && plots.size() < max_panels) {
      plots.emplace_back(panel.title, std::move(plot));
    }
  }
  if (plots.empty()) {
    return std::nullopt;
  }
  const auto count = static_cast<int>(plots.size());
  const bool is_wide = style.width == "page" || (style.width == "auto" && count > 1);
  const int across = !is_wide ? 1 : count == 4 ? 2 : std::min(count, 3);
  const int down = (count + across - 1) / across;
  const int width = is_wide ? 3 * panel_width : 3 * panel_width / 2;
  const int plot_height = count == 1 ? 280 : 250;
  const Panel& first = panels.front();
  std::string entries;
  std::size_t longest = 0;
  for (std::size_t at = 0; at < first.names.size(); ++at) {
    longest = std::max(longest, shortened(first.names[at], 28).size());
    entries += fmt::format(", keyentry with linespoints {} lw 1.8 {} title {}",
                           method_marker(first.methods[at]), method_colour(first.methods[at]),
                           gnuplot_string(shortened(first.names[at], 28)));
  }
  const std::size_t in_line =
      std::clamp<std::size_t>(width / (8 * longest + 55), 1, first.names.size());
  const auto key_lines = static_cast<int>((first.names.size() + in_line - 1) / in_line);
  const double key_height = key_line * key_lines + 10;
  const double height = down * plot_height + key_height;
  std::string commands = "set multiplot\nunset key\n";
  for (int at = 0; at < count; ++at) {
    const int row = at / across;
    commands +=
        fmt::format("set size {},{}\nset origin {},{}\n{}{}", 1.0 / across, plot_height / height,
                    static_cast<double>(at % across) / across, 1 - (row + 1) * plot_height / height,
                    frame_commands(count > 1 ? plots[at].first : ""), plots[at].second);
  }
  commands += fmt::format(
      "reset\nunset border\nunset tics\nset margins 0,0,0,0\nset key at screen 0.5,{} center top "
      "Left reverse samplen 2 vertical maxrows {}\n"
      "plot [0:1] [0:1] 2 notitle{}\nunset multiplot\n",
      key_height / height, key_lines, entries);
  return Figure{name,
                width,
                static_cast<int>(height),
                commands,
                caption + (count == 1 ? " on " + plots.front().first : "") + ".",
                is_wide ? style.page_width : style.column_width};
}

}  // namespace

std::vector<Figure> study_figures(const std::vector<Section>& sections, const StudyFormat& style) {
  std::vector<Figure> figures;
  const auto add = [&](std::optional<Figure> figure, const std::string& more = "") {
    if (figure) {
      figure->caption += more;
      figures.push_back(std::move(*figure));
    }
  };
  const std::string spread = style.spread == "none"       ? ""
                             : style.spread == "interval" ? " Means with their 95% intervals."
                                                          : " Means ± one standard deviation.";
  for (const Section& section : sections) {
    const Panel& first = section.panels().front();
    for (std::size_t metric = 0; metric < section.curves.size(); ++metric) {
      add(panel_figure(
              section.curves[metric], first.comparisons[metric].metric.title + " by " + first.axis,
              section.panels(),
              [&](const Panel& panel) {
                return curves_plot(panel, panel.comparisons[metric], style);
              },
              style),
          spread + (std::ranges::count(first.flat, true) > 0
                        ? " A dashed line is a method that lacks the varied key."
                        : ""));
    }
    if (!section.time_figure.empty()) {
      add(panel_figure(
              section.time_figure, "Results against time", section.panels(),
              [&](const Panel& panel) { return time_plot(panel, style); }, style),
          " The dashed line is the best result that a time can buy.");
    }
    for (const HeatMap& map : section.heat_maps) {
      add(heat_figure(map));
    }
    for (const RankedMethods& ranked : section.rankings) {
      add(ranks_figure(ranked));
    }
  }
  return figures;
}

}  // namespace hgl
