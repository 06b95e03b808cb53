#include "report/parts/html.hpp"

#include <fmt/format.h>

#include "report/parts/page_style.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// gnuplot gives every figure the same ids, and titles that a browser would show as tooltips.
std::string inline_svg(const Figure& figure) {
  std::string svg;
  const std::string& file = figure.svg;
  for (std::size_t at = file.find("<svg"); at < file.size();) {
    const std::size_t end = std::min(file.find('<', at + 1), file.size());
    std::string piece = file.substr(at, end - at);
    at = end;
    if (piece.starts_with("<title") || piece.starts_with("</title")) {
      continue;
    }
    for (const std::string_view mark : {" id=\"", " id='", "href=\"#", "href='#", "url(#"}) {
      if (const std::size_t found = piece.find(mark); found < piece.find('>')) {
        piece.insert(found + mark.size(), "f" + figure.name);
      }
    }
    svg += piece;
  }
  return svg;
}

}  // namespace

std::string element(const std::string& tag, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escape_markup(text));
}

std::string alert_box(const std::string& text) {
  return fmt::format("<p class=\"alert\">{}</p>\n", escape_markup(text));
}

std::string folded(const std::string& summary, const std::string& html) {
  return fmt::format("<details>{}{}</details>\n", element("summary", summary), html);
}

std::string boxed(const std::string& style, const std::string& html) {
  return html.empty() ? "" : fmt::format("<div class=\"{}\">\n{}</div>\n", style, html);
}

std::string figure_html(const Figure& figure, const std::string& caption) {
  return figure.svg.empty() ? ""
                            : fmt::format("<figure>{}{}</figure>\n", inline_svg(figure),
                                          element("figcaption", caption));
}

void HtmlPage::add_heading(const std::string& title) {
  ++headings_;
  contents_ += fmt::format("<a href=\"#part{}\">{}</a>\n", headings_, escape_markup(title));
  body_ += fmt::format("<h2 id=\"part{}\">{}</h2>\n", headings_, escape_markup(title));
}

std::string HtmlPage::finish(const std::string& title) const {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n{}"
      "<style>{}</style>\n</head>\n<body>\n<nav>\n{}</nav>\n<main>\n{}</main>\n</body>\n</"
      "html>\n",
      element("title", title), report_style, contents_, body_);
}

}  // namespace hgl
