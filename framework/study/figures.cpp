#include "study/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <hgl/sampling.hpp>
#include <numeric>

#include "core/text.hpp"

namespace hgl {
namespace {

constexpr int figure_width = 560;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, and shapes for print.
std::string method_colour(std::size_t method) {
  static const std::array colours = {"0072b2", "d55e00", "009e73", "cc79a7",
                                     "e69f00", "56b4e9", "333333"};
  return fmt::format("lc rgb '#{}'", colours[method % colours.size()]);
}

std::string method_marker(std::size_t method) {
  static const std::array shapes = {7, 5, 9, 13, 11, 15, 6, 4};
  return fmt::format("pt {} ps 0.6", shapes[method % shapes.size()]);
}

/// A long name would leave no room for the plot; the tables have it whole.
std::string shortened(const std::string& text, std::size_t most) {
  std::size_t characters = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((static_cast<unsigned char>(text[at]) & 0xC0) != 0x80 && ++characters > most) {
      return text.substr(0, at) + "…";
    }
  }
  return text;
}

/// gnuplot reads a tick's label as a number format.
std::string tick_label(const std::string& text) {
  std::string doubled;
  for (const char c : shortened(text, 28)) {
    doubled.append(c == '%' ? 2 : 1, c);
  }
  return gnuplot_string(doubled);
}

struct Abscissa {
  std::vector<double> positions;
  std::vector<std::string> labels;
  /// If not, the settings are names, and no line joins them.
  bool numeric = true;
};

/// Numbers that span orders of magnitude get a log scale, with any 0 one step to its left.
Abscissa place_settings(const std::vector<std::string>& settings) {
  Abscissa axis{{}, settings};
  std::set<double> positive;
  bool negative = false;
  for (const std::string& setting : settings) {
    const std::optional<double> number = parse_number(split_text(setting + " ", ' ').front());
    axis.numeric = axis.numeric && number;
    axis.positions.push_back(number.value_or(0));
    negative = negative || axis.positions.back() < 0;
    if (axis.positions.back() > 0) {
      positive.insert(axis.positions.back());
    }
  }
  if (!axis.numeric) {
    std::iota(axis.positions.begin(), axis.positions.end(), 0.0);
    return axis;
  }
  if (negative || positive.size() < 3) {
    return axis;
  }
  const double least = *positive.begin();
  const double most = *positive.rbegin();
  const double middle = *std::next(positive.begin(), static_cast<long>(positive.size() / 2));
  if (most < 16 * least || middle > 0.3 * most) {
    return axis;
  }
  const double step = std::log2(most / least) / static_cast<double>(positive.size() - 1);
  for (std::size_t at = 0; at < settings.size(); ++at) {
    const double number = axis.positions[at];
    const double power = number > 0 ? std::log2(number) : std::log2(least) - step;
    axis.positions[at] = power;
    if (number > 0 && power < 0 && power == std::round(power) && parse_number(settings[at])) {
      axis.labels[at] = "1/" + format_number(1 / number);
    }
  }
  return axis;
}

/// Ticks at every setting, with those labels that have room.
std::string abscissa_commands(const Abscissa& axis, const std::vector<std::size_t>& order) {
  const double low = axis.positions[order.front()];
  const double high = axis.positions[order.back()];
  const double padding = axis.numeric && high > low ? 0.04 * (high - low) : 0.5;
  const double character = (high - low + 2 * padding) * 7.5 / (figure_width - 90);
  std::string ticks;
  double free_from = -HUGE_VAL;
  bool crowded = false;
  for (const std::size_t at : order) {
    const double half = character * static_cast<double>(axis.labels[at].size() + 1) / 2;
    const bool fits = axis.positions[at] - half >= free_from;
    crowded = crowded || (!fits && !axis.numeric);
    free_from = fits ? axis.positions[at] + half : free_from;
    ticks +=
        fmt::format("{}{} {}", ticks.empty() ? "" : ", ",
                    tick_label(fits || !axis.numeric ? axis.labels[at] : ""), axis.positions[at]);
  }
  return fmt::format("set xrange [{}:{}]\nset xtics {}({})\n", low - padding, high + padding,
                     crowded ? "rotate by 25 right " : "", ticks);
}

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
  const double padding = std::max(0.06 * (high - low), 0.005);
  return fmt::format("[{}:{}]", low - padding, high + padding);
}

/// Position, mean, and the interval's ends. A blank line breaks the curve at a missing result.
std::string estimate_line(double position, const Estimate& estimate) {
  const double margin = std::fmax(estimate.margin, 0);
  return estimate.count == 0 ? "\n"
                             : fmt::format("{} {} {} {}\n", position, estimate.mean,
                                           estimate.mean - margin, estimate.mean + margin);
}

std::string frame_commands(const std::string& title) {
  return fmt::format(
      "set border 3 lc rgb '#777777'\nset tics nomirror out scale 0.5 textcolor rgb '#333333'\n"
      "set xtics offset 0,0.3\nset errorbars small\nset pointintervalbox 0.01\n"
      "set title {} offset 0,-0.5\n",
      gnuplot_string(shortened(title, 70)));
}

Figure curves_figure(const Panel& panel, const Comparison& comparison, const StudyLayout& layout,
                     const std::string& range) {
  const Abscissa axis = place_settings(panel.settings);
  auto order = first_numbers<std::size_t>(panel.settings.size());
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return axis.positions[a] < axis.positions[b];
  });
  const std::size_t count = panel.methods.size();
  std::string data;
  std::string bands;
  std::string curves;
  std::size_t longest = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const bool joined = axis.numeric || panel.flat[at];
    const double place = (static_cast<double>(at) + 0.5) / static_cast<double>(count) - 0.5;
    std::string lines;
    for (const std::size_t setting : order) {
      lines += estimate_line(axis.positions[setting] + (joined ? 0 : 0.5 * place),
                             comparison.standings[setting][at].estimate);
    }
    if (trim(lines).empty()) {
      continue;
    }
    data += fmt::format("$m{} << END\n{}END\n", at, lines);
    const std::string name = shortened(layout.methods[panel.methods[at]].name, 28);
    longest = std::max(longest, name.size());
    const std::string colour = method_colour(panel.methods[at]);
    const std::string marker = method_marker(panel.methods[at]);
    if (joined) {
      bands += fmt::format(
          "$m{} using 1:3:4 with filledcurves fs transparent solid 0.13 noborder {} notitle, ", at,
          colour);
    }
    const std::string style = panel.flat[at] ? "1:2 with lines dt 2"
                              : joined       ? "1:2 with linespoints " + marker
                                             : "1:2:3:4 with yerrorbars " + marker;
    curves += fmt::format("{}$m{} using {} lw 1.8 {} title {}", curves.empty() ? "" : ", ", at,
                          style, colour, gnuplot_string(name));
  }
  const std::size_t across = std::clamp<std::size_t>(58 / (longest + 6), 1, count);
  const std::size_t key_rows = (count + across - 1) / across;
  return {comparison.name, figure_width, 380 + 20 * static_cast<int>(key_rows),
          fmt::format(
              "{}{}{}set yrange {}\nset xlabel {} offset 0,0.8\nset ylabel {} offset 0.8,0\n"
              "set grid ytics lt 1 lc rgb '#e6e6e6'\n"
              "set key below Left reverse samplen 2 height 0.6 maxcols {}\nplot {}{}\n",
              data, frame_commands(panel.title), abscissa_commands(axis, order), range,
              gnuplot_string(shortened(panel.axis, 70)), gnuplot_string(comparison.metric.title),
              (count + key_rows - 1) / key_rows, bands, curves)};
}

Figure dots_figure(const Panel& panel, const Comparison& comparison, const StudyLayout& layout,
                   const std::string& range) {
  std::string data;
  std::string ticks;
  std::string dots;
  for (std::size_t at = 0; at < panel.methods.size(); ++at) {
    const std::size_t method = panel.methods[at];
    const Estimate& estimate = comparison.standings.front()[at].estimate;
    ticks +=
        fmt::format("{}{} {}", at == 0 ? "" : ", ", tick_label(layout.methods[method].name), at);
    if (estimate.count > 0) {
      data +=
          fmt::format("$m{} << END\n{}END\n", at, estimate_line(static_cast<double>(at), estimate));
      dots +=
          fmt::format("{}$m{} using 2:1:3:4 with xerrorbars {} lw 1.8 {} notitle",
                      dots.empty() ? "" : ", ", at, method_marker(method), method_colour(method));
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

/// Demšar's diagram: mean ranks on a line, and a bar under methods that cannot be told apart.
/// One unit of height is one line of text.
Figure ranks_figure(const RankedMethods& ranked, const StudyLayout& layout) {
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
  label(fmt::format("Mean rank by {} over {} data sets", ranked.metric.title, ranked.datasets),
        (k + 1) / 2, 3.4, "center");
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
    const std::string name =
        fmt::format("{} ({:.2f})", shortened(layout.methods[method].name, 28), rank_at(place));
    longest = std::max(longest, name.size());
    label(name, left ? end - overhang / 2 : end + overhang / 2, y, left ? "right" : "left");
  }
  const double bottom = depth - 0.6 - std::ceil(k / 2);
  constexpr int scale_width = 280;
  const int side_width =
      std::max((figure_width - scale_width) / 2, 20 + 8 * static_cast<int>(longest));
  const double side = (k - 1) * side_width / scale_width;
  commands += fmt::format(
      "unset border\nunset tics\nunset key\nset margins 0,0,0,0\nplot [{}:{}] [{}:4.2] 99\n",
      1 - side, k + side, bottom);
  return {ranked.name, scale_width + 2 * side_width, static_cast<int>(22 * (4.2 - bottom)),
          commands};
}

}  // namespace

std::vector<Figure> study_figures(const std::vector<Section>& sections, const StudyLayout& layout) {
  std::vector<Figure> figures;
  for (const Section& section : sections) {
    for (const Panel& panel : section.panels) {
      for (const Comparison& comparison : panel.comparisons) {
        if (const std::optional<std::string> range = value_range(comparison)) {
          figures.push_back(panel.axis.empty() ? dots_figure(panel, comparison, layout, *range)
                                               : curves_figure(panel, comparison, layout, *range));
        }
      }
    }
    for (const RankedMethods& ranked : section.rankings) {
      figures.push_back(ranks_figure(ranked, layout));
    }
  }
  return figures;
}

}  // namespace hgl
