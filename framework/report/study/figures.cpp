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
std::optional<std::string> value_range(const Comparison& comparison) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const std::vector<Standing>& standings : comparison.standings) {
    for (const Standing& standing : standings) {
      const double margin = std::fmax(standing.estimate.margin, 0);
      low = std::fmin(low, standing.estimate.mean - margin);
      high = std::fmax(high, standing.estimate.mean + margin);
    }
  }
  if (low > high) {
    return std::nullopt;
  }
  // No metric is negative, though an interval may reach below 0.
  low = std::max(low, 0.0);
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
  if (!axis.numeric) {
    return 0.5;
  }
  const double span = axis.positions[order.back()] - axis.positions[order.front()];
  double spread = span * std::min(0.007 * static_cast<double>(methods), 0.06);
  for (std::size_t at = 1; at < order.size(); ++at) {
    spread = std::min(spread, 0.5 * (axis.positions[order[at]] - axis.positions[order[at - 1]]));
  }
  return methods > max_bands ? spread : 0;
}

Figure curves_figure(const Panel& panel, const Comparison& comparison, const std::string& range) {
  const Abscissa axis = place_settings(panel.settings);
  auto order = first_numbers<std::size_t>(panel.settings.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t at) { return axis.positions[at]; });
  const std::size_t count = panel.methods.size();
  const double spread = spread_of(axis, order, count);
  std::string data;
  std::string intervals;
  std::string curves;
  std::vector<std::string> names;
  for (std::size_t at = 0; at < count; ++at) {
    const double place = (static_cast<double>(at) + 0.5) / static_cast<double>(count) - 0.5;
    std::string lines;
    for (const std::size_t setting : order) {
      lines += estimate_line(axis.positions[setting] + spread * place,
                             comparison.standings[setting][at].estimate);
    }
    if (trim(lines).empty()) {
      continue;
    }
    data += fmt::format("$m{} << END\n{}END\n", at, lines);
    names.push_back(shortened(panel.names[at], 28));
    const std::string colour = method_colour(panel.methods[at]);
    const std::string marker = method_marker(panel.methods[at]);
    const bool joined = axis.numeric || panel.flat[at];
    intervals += fmt::format("$m{} using {} {} notitle, ", at,
                             joined && count <= max_bands
                                 ? "1:3:4 with filledcurves fs transparent solid 0.15 noborder"
                                 : "1:3:(0):($4-$3) with vectors nohead lw 1",
                             colour);
    const std::string style = panel.flat[at] ? "lines dt 2"
                              : joined       ? "linespoints " + marker
                                             : "points " + marker;
    curves +=
        fmt::format("{}$m{} using 1:2 with {} lw {} {} title {}", curves.empty() ? "" : ", ", at,
                    style, count > max_bands ? 1.4 : 1.8, colour, gnuplot_string(names.back()));
  }
  const PlotKey key = key_below(names);
  return {
      comparison.name, figure_width, 380 + key.height,
      fmt::format("{}{}{}set yrange {}\nset xlabel {} offset 0,0.8\nset ylabel {} offset 0.8,0\n"
                  "set grid ytics lt 1 lc rgb '#e6e6e6'\n{}plot {}{}\n",
                  data, frame_commands(panel.title), abscissa_commands(axis, order), range,
                  gnuplot_string(shortened(panel.axis, 70)),
                  gnuplot_string(comparison.metric.title), key.commands, intervals, curves)};
}

Figure dots_figure(const Panel& panel, const Comparison& comparison, const std::string& range) {
  std::string data;
  std::string ticks;
  std::string dots;
  for (std::size_t at = 0; at < panel.methods.size(); ++at) {
    const std::size_t method = panel.methods[at];
    const Estimate& estimate = comparison.standings.front()[at].estimate;
    ticks += fmt::format("{}{} {}", at == 0 ? "" : ", ", tick_label(panel.names[at]), at);
    if (estimate.count > 0) {
      data +=
          fmt::format("$m{} << END\n{}END\n", at, estimate_line(static_cast<double>(at), estimate));
      dots += fmt::format("{}$m{} using 2:1:3:4 with xerrorbars {} lw 1.8 {} notitle",
                          dots.empty() ? "" : ", ", at, method_marker(method, 0.8),
                          method_colour(method));
    }
  }
  const auto count = static_cast<int>(panel.methods.size());
  return {
      comparison.name, figure_width, 130 + 30 * count,
      fmt::format(
          "{}{}set xrange {}\nset yrange [{}:-0.5]\nset ytics ({})\nset xlabel {} offset 0,0.6\n"
          "set rmargin 4\nset grid xtics lt 1 lc rgb '#e6e6e6'\nplot {}\n",
          data, frame_commands(panel.title), range, count - 0.5, ticks,
          gnuplot_string(comparison.metric.title), dots)};
}

}  // namespace

std::vector<Figure> study_figures(const std::vector<Section>& sections) {
  std::vector<Figure> figures;
  const auto add = [&](std::optional<Figure> figure) {
    if (figure) {
      figures.push_back(std::move(*figure));
    }
  };
  for (const Section& section : sections) {
    for (const Panel& panel : section.panels()) {
      for (const Comparison& comparison : panel.comparisons) {
        if (const std::optional<std::string> range = value_range(comparison)) {
          add((panel.axis.empty() ? dots_figure : curves_figure)(panel, comparison, *range));
        }
      }
      add(time_figure(panel));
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
