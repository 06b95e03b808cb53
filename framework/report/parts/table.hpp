// A table, and its forms in HTML, Markdown, LaTeX and plain text. A cell's text is never markup.
#pragma once

#include <string>
#include <vector>

#include "study/results.hpp"

namespace hgl {

struct TableCell {
  std::string text;
  /// Shown after "±".
  std::string margin = {};
  bool best = false;
  /// Marked with a down arrow, and with an up arrow.
  bool worse = false;
  bool better = false;
};

struct ResultTable {
  std::string caption;
  std::vector<std::string> header;
  std::vector<std::vector<TableCell>> rows = {};
  /// The first columns hold words and are aligned left.
  std::size_t left_columns = 1;
  /// Sentences that follow the caption and explain the marks.
  std::string legend = {};
  /// The last rows sum up the others.
  std::size_t footer_rows = 0;
  /// For LaTeX, and safe as a file name.
  std::string label = {};
};

std::string to_html(const ResultTable& table);
std::string to_markdown(const ResultTable& table);
/// As many floats as it takes to fit the pages of a two-column paper. They need only booktabs.
std::string to_latex(const ResultTable& table, const StudyFormat& style = {});
/// A float for figures/NAME.pdf, which needs graphicx.
std::string latex_figure(const std::string& name, const std::string& caption, bool is_wide);
/// Without the legend, and without the intervals if they make it too wide for a terminal.
std::string to_plain_text(const ResultTable& table);

}  // namespace hgl
