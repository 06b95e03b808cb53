// Drawing figures with the program gnuplot.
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
  /// Set by draw_figures(); empty if that form could not be drawn.
  std::string svg = {};
  std::string pdf = {};
};

/// Any text as a string that gnuplot shows as it is, and never runs or expands.
std::string gnuplot_string(const std::string& text);

/// Returns a note for the user if some figure could not be drawn, and else the empty text.
std::string draw_figures(std::vector<Figure>& figures);

}  // namespace hgl
