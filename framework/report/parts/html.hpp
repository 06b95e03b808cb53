// A page with no scripts, which needs no other file. Text is given as it is to be read.
#pragma once

#include "report/parts/gnuplot.hpp"

namespace hgl {

std::string element(const std::string& tag, const std::string& text);
std::string alert_box(const std::string& text);
/// These two take HTML. An empty box is left out.
std::string folded(const std::string& summary, const std::string& html);
std::string boxed(const std::string& style, const std::string& html);
/// Empty if it was not drawn.
std::string figure_html(const Figure& figure, const std::string& caption);

class HtmlPage {
 public:
  void add(const std::string& html) { body_ += html; }
  /// It also goes into the list of contents.
  void add_heading(const std::string& title);
  std::string finish(const std::string& title) const;

 private:
  std::size_t headings_ = 0;
  std::string contents_;
  std::string body_;
};

}  // namespace hgl
