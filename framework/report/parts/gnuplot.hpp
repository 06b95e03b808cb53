// Drawing figures with the program gnuplot, and the pieces of commands that they share.
#pragma once

#include <string>
#include <vector>

namespace hgl {

struct Figure {
  /// Safe as a file name.
  std::string name;
  /// In pixels of the SVG.
  int width = 0;
  int height = 0;
  /// Everything but the terminal and the output file.
  std::string commands;
  std::string caption = {};
  /// The width of the PDF.
  double points = 225;
  /// Set by draw_figures(); empty if that form could not be drawn.
  std::string svg = {};
  std::string pdf = {};
};

/// Any text as a string that gnuplot shows as it is, and never runs or expands.
std::string gnuplot_string(const std::string& text);

/// Returns a note for the user if some figure could not be drawn, and else the empty text.
std::string draw_figures(std::vector<Figure>& figures, bool also_as_pdf = true);

inline constexpr int figure_width = 560;

/// No two methods get the same colour. Shapes serve in print.
std::string method_colour(std::size_t method);
std::string method_marker(std::size_t method, double size = 0.6);

/// A long name would leave no room for the plot; the tables have it whole.
std::string shortened(const std::string& text, std::size_t max);
std::string tick_label(const std::string& text);
std::string frame_commands(const std::string& title = "");

/// Where a block's settings go on an axis.
struct Abscissa {
  std::vector<double> positions;
  std::vector<std::string> labels;
  /// If not, the settings are names, and no line joins them.
  bool numeric = true;
};

/// Numbers that span orders of magnitude get a log scale, with any 0 one step to its left.
Abscissa place_settings(const std::vector<std::string>& settings);

/// Ticks at every setting, with those labels that have room in `width` pixels. `order` lists the
/// settings from left to right.
std::string abscissa_commands(const Abscissa& axis, const std::vector<std::size_t>& order,
                              int width = figure_width - 90);

}  // namespace hgl
