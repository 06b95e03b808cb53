#include "report/parts/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/text.hpp"

namespace hgl {
namespace {

std::string escape_markdown(const std::string& text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (c == '<' || c == '>' || c == '&') {
      escaped += escape_markup(std::string(1, c));
      continue;
    }
    if (std::string_view("\\`*_[]|~$#").find(c) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += c;
  }
  return escaped;
}

/// How one language writes a cell.
struct CellStyle {
  std::string (*escape)(const std::string&);
  std::string_view best_before;
  std::string_view best_after;
  std::string_view margin_before;
  std::string_view margin_after;
  std::string_view worse;
  std::string_view better;

  std::string operator()(const TableCell& cell) const {
    std::string text = escape(cell.text);
    if (cell.best) {
      text = fmt::format("{}{}{}", best_before, text, best_after);
    }
    if (!cell.margin.empty()) {
      text += fmt::format("{}{}{}", margin_before, escape(cell.margin), margin_after);
    }
    return text.append(cell.worse ? worse : cell.better ? better : "");
  }
};

/// The header, then the rows.
std::vector<std::vector<std::string>> styled_cells(const ResultTable& table,
                                                   const CellStyle& style) {
  std::vector<std::vector<std::string>> lines(1);
  for (const std::string& name : table.header) {
    lines.back().push_back(style.escape(name));
  }
  for (const std::vector<TableCell>& row : table.rows) {
    lines.emplace_back();
    for (const TableCell& cell : row) {
      lines.back().push_back(style(cell));
    }
  }
  return lines;
}

}  // namespace

std::string to_html(const ResultTable& table) {
  const CellStyle style{[](const std::string& text) { return escape_markup(text); },
                        "",
                        "",
                        " <small>±&nbsp;",
                        "</small>",
                        "<abbr title=\"significantly worse\">↓</abbr>",
                        "<abbr class=\"up\" title=\"significantly better\">↑</abbr>"};
  const auto lines = styled_cells(table, style);
  // In a wide table, each interval goes under its mean.
  std::string html =
      fmt::format("<div class=\"table{}\"><table>", table.header.size() > 7 ? " wide" : "");
  if (!table.caption.empty()) {
    html += fmt::format("<caption>{}</caption>", escape_markup(table.caption));
  }
  for (std::size_t line = 0; line < lines.size(); ++line) {
    html += line == 0                                  ? "\n<thead><tr>"
            : line + table.footer_rows >= lines.size() ? "<tr class=\"sum\">"
                                                       : "<tr>";
    for (std::size_t at = 0; at < lines[line].size(); ++at) {
      const bool best = line > 0 && table.rows[line - 1][at].best;
      html += fmt::format("<{0}{1}>{2}</{0}>", line == 0 ? "th" : "td",
                          at < table.left_columns ? " class=\"words\""
                          : best                  ? " class=\"best\""
                                                  : "",
                          lines[line][at]);
    }
    html += line == 0 ? "</tr></thead><tbody>\n" : "</tr>\n";
  }
  html += "</tbody></table>";
  if (!table.legend.empty()) {
    html += fmt::format("<p class=\"legend\">{}</p>", escape_markup(table.legend));
  }
  return html + "</div>\n";
}

std::string to_markdown(const ResultTable& table) {
  auto lines = styled_cells(table, {escape_markdown, "**", "**", " ± ", "", " ↓", " ↑"});
  std::vector<std::string> rule(table.header.size(), "--:");
  std::fill_n(rule.begin(), std::min(table.left_columns, rule.size()), "---");
  lines.insert(lines.begin() + 1, rule);
  std::string markdown = escape_markdown(table.caption) + "\n\n";
  for (const std::vector<std::string>& line : lines) {
    for (const std::string& cell : line) {
      markdown += "| " + cell + " ";
    }
    markdown += "|\n";
  }
  return table.legend.empty() ? markdown : markdown + "\n" + escape_markdown(table.legend) + "\n";
}

std::string to_plain_text(const ResultTable& table) {
  constexpr std::size_t widest_line = 120;
  const CellStyle style{
      [](const std::string& text) { return printable(text); }, "*", "", " ± ", "", " ↓", " ↑"};
  std::string text = align_columns(styled_cells(table, style), table.left_columns);
  if (text.find('\n') > widest_line) {
    ResultTable bare = table;
    for (std::vector<TableCell>& row : bare.rows) {
      for (TableCell& cell : row) {
        cell.margin.clear();
      }
    }
    text = align_columns(styled_cells(bare, style), table.left_columns);
  }
  return printable(table.caption) + "\n" + text;
}

}  // namespace hgl
