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
  /// Marked with a down arrow.
  bool worse = false;
};

struct ResultTable {
  std::string caption;
  std::vector<std::string> header;
  std::vector<std::vector<TableCell>> rows = {};
  /// The first columns hold words and are aligned left.
  std::size_t left_columns = 1;
};

std::string to_html(const ResultTable& table);
std::string to_markdown(const ResultTable& table);
/// A `table` environment that needs the package booktabs.
std::string to_latex(const ResultTable& table);
std::string to_plain_text(const ResultTable& table);

}  // namespace hgl
