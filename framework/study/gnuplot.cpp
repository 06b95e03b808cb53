#include "study/gnuplot.hpp"

#include <fmt/format.h>

#include <hgl/exchange.hpp>

#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t most_figure_bytes = std::size_t{1} << 28;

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
    return fmt::format("pdfcairo size {:.2f}in,{:.2f}in noenhanced font 'Helvetica,13'",
                       figure.width / 100.0, figure.height / 100.0);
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

std::string draw_figures(std::vector<Figure>& figures) {
  const TemporaryFolder folder;
  const Path place = std::filesystem::absolute(folder.path());
  // One call a format, as some builds of gnuplot have SVG but no PDF.
  for (const bool pdf : {false, true}) {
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
             "again; the finished runs are kept.";
    }
    if (end.code != 0) {
      return fmt::format("There are no {}figures, as gnuplot failed: {}", pdf ? "PDF " : "",
                         end.output.substr(end.output.rfind('\n') + 1));
    }
    for (Figure& figure : figures) {
      (pdf ? figure.pdf : figure.svg) = read_file(place / figure.name, most_figure_bytes);
      // gnuplot leaves `>` as it is, which XML forbids after `]]`.
      for (std::size_t at = 0; (at = figure.svg.find("]]>", at)) != std::string::npos;) {
        figure.svg.replace(at + 2, 1, "&gt;");
      }
    }
  }
  return "";
}

}  // namespace hgl
