#include "study/table.hpp"

#include <fmt/format.h>

#include <map>

#include "core/text.hpp"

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

std::string escape_latex(const std::string& raw) {
  // Beyond ASCII, the characters that names of methods and parameters often hold and pdfLaTeX
  // lacks. After \\, a bare [ or * would be read as its argument.
  static const std::map<std::string_view, std::string_view> commands = {
      {"\\", "\\textbackslash{}"},
      {"^", "\\textasciicircum{}"},
      {"~", "\\textasciitilde{}"},
      {"<", "\\textless{}"},
      {">", "\\textgreater{}"},
      {"|", "\\textbar{}"},
      {"`", "\\textasciigrave{}"},
      {"{", "\\{"},
      {"}", "\\}"},
      {"$", "\\$"},
      {"&", "\\&"},
      {"#", "\\#"},
      {"_", "\\_"},
      {"%", "\\%"},
      {"[", "{[}"},
      {"*", "{*}"},
      {"²", "$^2$"},
      {"α", "$\\alpha$"},
      {"β", "$\\beta$"},
      {"γ", "$\\gamma$"},
      {"λ", "$\\lambda$"},
      {"μ", "$\\mu$"},
      {"σ", "$\\sigma$"},
      {"ω", "$\\omega$"}};
  const std::string text = printable(raw);
  std::string escaped;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = (static_cast<unsigned char>(text[at]) & 0xE0) == 0xC0 ? 2 : 1;
    const std::string_view character = std::string_view(text).substr(at, length);
    const auto command = commands.find(character);
    escaped += command == commands.end() ? character : command->second;
    at += length;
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

  std::string operator()(const TableCell& cell) const {
    std::string text = escape(cell.text);
    if (cell.best) {
      text = fmt::format("{}{}{}", best_before, text, best_after);
    }
    if (!cell.margin.empty()) {
      text += fmt::format("{}{}{}", margin_before, escape(cell.margin), margin_after);
    }
    return cell.worse ? text.append(worse) : text;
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
                        "<abbr title=\"significantly worse than the best\">↓</abbr>"};
  const auto lines = styled_cells(table, style);
  std::string html = "<div class=\"table\"><table>";
  if (!table.caption.empty()) {
    html += fmt::format("<caption>{}</caption>", escape_markup(table.caption));
  }
  for (std::size_t line = 0; line < lines.size(); ++line) {
    html += line == 0 ? "\n<thead><tr>" : "<tr>";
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
  return html + "</tbody></table></div>\n";
}

std::string to_markdown(const ResultTable& table) {
  auto lines = styled_cells(table, {escape_markdown, "**", "**", " ± ", "", " ↓"});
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
  return markdown;
}

std::string to_latex(const ResultTable& table) {
  const auto lines =
      styled_cells(table, {escape_latex, "\\textbf{", "}", " $\\pm$ ", "", " $\\downarrow$"});
  std::string columns(table.header.size(), 'r');
  std::fill_n(columns.begin(), std::min(table.left_columns, columns.size()), 'l');
  std::string latex = fmt::format(
      "% Needs \\usepackage{{booktabs}}.\n\\begin{{table}}\n\\centering\n\\caption{{{}}}\n"
      "\\begin{{tabular}}{{{}}}\n\\toprule\n",
      escape_latex(table.caption), columns);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (std::size_t at = 0; at < lines[line].size(); ++at) {
      // After a rule, booktabs would read a leading parenthesis as an option.
      latex += (at > 0 ? " & " : lines[line][at].starts_with('(') ? "{}" : "") + lines[line][at];
    }
    latex += line == 0 ? " \\\\\n\\midrule\n" : " \\\\\n";
  }
  return latex + "\\bottomrule\n\\end{tabular}\n\\end{table}\n";
}

std::string to_plain_text(const ResultTable& table) {
  const CellStyle style{
      [](const std::string& text) { return printable(text); }, "*", "", " ± ", "", ""};
  return printable(table.caption) + "\n" +
         align_columns(styled_cells(table, style), table.left_columns);
}

}  // namespace hgl
