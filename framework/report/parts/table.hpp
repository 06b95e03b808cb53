// A table, and its forms in HTML, Markdown, LaTeX and plain text. A cell's text is never markup.
#pragma once

#include <string>
#include <vector>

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
};

std::string to_html(const ResultTable& table);
std::string to_markdown(const ResultTable& table);
/// As many floats as it takes to fit the pages of a two-column paper. They need only booktabs.
std::string to_latex(const ResultTable& table);
/// Without the legend, and without the intervals if they make it too wide for a terminal.
std::string to_plain_text(const ResultTable& table);

}  // namespace hgl
