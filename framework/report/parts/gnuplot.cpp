#include "report/parts/gnuplot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <hgl/exchange.hpp>
#include <numbers>
#include <numeric>
#include <set>

#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_figure_bytes = std::size_t{1} << 28;

/// In octal escapes, no quote, backquote or macro is left for gnuplot's reader to find.
std::string octal_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == ' ' || c == '.';
    quoted += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return quoted + '"';
}

std::string terminal_for(const Figure& figure, bool pdf) {
  if (pdf) {
    // As the SVG, at the size that it is printed in.
    const double scale = figure.points / 72 / (figure.width / 100.0);
    return fmt::format(
        "pdfcairo size {0:.2f}in,{1:.2f}in noenhanced font 'Helvetica,13' fontscale {2:.3f} "
        "linewidth {3:.3f} pointscale {3:.3f}",
        scale * figure.width / 100, scale * figure.height / 100, 0.56 * scale, scale);
  }
  return fmt::format("svg size {},{} dynamic noenhanced font 'Helvetica,13' background '#ffffff'",
                     figure.width, figure.height);
}

}  // namespace

std::string gnuplot_string(const std::string& text) {
  std::string shown = printable(text);
  // The SVG terminal would pass "&#x" on as the start of an entity; a word joiner parts it.
  for (std::size_t at = shown.find("&#"); at != std::string::npos; at = shown.find("&#", at + 1)) {
    shown.insert(at + 1, "\u2060");
  }
  return octal_string(shown);
}

std::string draw_figures(std::vector<Figure>& figures, bool also_as_pdf) {
  const TemporaryFolder folder;
  const Path place = std::filesystem::absolute(folder.path());
  // One call a format, as some builds of gnuplot have SVG but no PDF.
  for (const bool pdf : {false, true}) {
    if (pdf && !also_as_pdf) {
      break;
    }
    std::string script = "set encoding utf8\n";
    for (const Figure& figure : figures) {
      script += fmt::format("reset\nset terminal {}\nset output {}\n{}unset output\n",
                            terminal_for(figure, pdf), octal_string((place / figure.name).string()),
                            figure.commands);
    }
    write_file(place / "script", script);
    const ProgramEnd end = run_program({"gnuplot", "--default-settings", place / "script"});
    if (end.cause == ProgramEnd::Cause::not_started) {
      return "There are no figures, as gnuplot was not found. Install it and run the same command "
             "again; a study keeps its finished runs.";
    }
    if (end.code != 0) {
      return fmt::format("There are no {}figures, as gnuplot failed: {}", pdf ? "PDF " : "",
                         end.output.substr(end.output.rfind('\n') + 1));
    }
    for (Figure& figure : figures) {
      (pdf ? figure.pdf : figure.svg) = read_file(place / figure.name, max_figure_bytes);
      // gnuplot leaves `>` as it is, which XML forbids after `]]`.
      for (std::size_t at = 0; (at = figure.svg.find("]]>", at)) != std::string::npos;) {
        figure.svg.replace(at + 2, 1, "&gt;");
      }
    }
  }
  return "";
}

std::string method_colour(std::size_t method) {
  // Okabe and Ito's, which colour-blind readers can tell apart, then darker and duller ones.
  static const std::array colours = {"0072b2", "d55e00", "009e73", "cc79a7", "e69f00",
                                     "56b4e9", "333333", "882255", "999933", "6f42c1",
                                     "8c510a", "777777", "e7298a", "1a1a80"};
  if (method < colours.size()) {
    return fmt::format("lc rgb '#{}'", colours[method]);
  }
  // Steps of the golden ratio never come back to a hue.
  return fmt::format("lc rgb hsv2rgb({:.4f}, 0.8, {})",
                     std::fmod(static_cast<double>(method) * std::numbers::phi, 1.0),
                     method % 2 == 0 ? 0.75 : 0.5);
}

std::string method_marker(std::size_t method, double size) {
  static const std::array shapes = {7, 5, 9, 13, 11, 15, 6, 4, 8, 12, 10, 2, 1};
  return fmt::format("pt {} ps {}", shapes[method % shapes.size()], size);
}

std::string shortened(const std::string& text, std::size_t max) {
  std::size_t characters = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((static_cast<unsigned char>(text[at]) & 0xC0) != 0x80 && ++characters > max) {
      return text.substr(0, at) + "…";
    }
  }
  return text;
}

std::string tick_label(const std::string& text) {
  // gnuplot reads a tick's label as a number format.
  std::string doubled;
  for (const char c : shortened(text, 28)) {
    doubled.append(c == '%' ? 2 : 1, c);
  }
  return gnuplot_string(doubled);
}

std::string frame_commands(const std::string& title) {
  return fmt::format(
      "set border 3 lc rgb '#777777'\nset tics nomirror out scale 0.5 textcolor rgb '#333333'\n"
      "set xtics offset 0,0.3\nset errorbars small\nset pointintervalbox 0.01\n"
      "{}\n",
      title.empty() ? "unset title"
                    : "set title " + gnuplot_string(shortened(title, 40)) + " offset 0,-0.7");
}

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
  const double min = *positive.begin();
  const double max = *positive.rbegin();
  const double middle = *std::next(positive.begin(), static_cast<long>(positive.size() / 2));
  if (max < 16 * min || middle > 0.3 * max) {
    return axis;
  }
  const double step = std::log2(max / min) / static_cast<double>(positive.size() - 1);
  // Fractions are shorter, but only read well if no decimal stands among them.
  const bool in_halves = std::ranges::all_of(positive, [](double number) {
    return number == std::round(number) || std::log2(number) == std::round(std::log2(number));
  });
  for (std::size_t at = 0; at < settings.size(); ++at) {
    const double number = axis.positions[at];
    const double power = number > 0 ? std::log2(number) : std::log2(min) - step;
    axis.positions[at] = power;
    if (in_halves && number > 0 && number < 1 && parse_number(settings[at])) {
      axis.labels[at] = "1/" + format_number(1 / number);
    }
  }
  return axis;
}

std::string abscissa_commands(const Abscissa& axis, const std::vector<std::size_t>& order,
                              int width) {
  const double low = axis.positions[order.front()];
  const double high = axis.positions[order.back()];
  const double padding = axis.numeric && high > low ? 0.04 * (high - low) : 0.5;
  const double character = (high - low + 2 * padding) * 7.5 / width;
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

}  // namespace hgl
