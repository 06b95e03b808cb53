// A table takes the first form that fits: one column of the paper, both columns, both with each
// interval under its mean, and else several floats.
#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <map>
#include <vector>

#include "report/parts/table.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::vector<char32_t> code_points(const std::string& text) {
  const icu::UnicodeString decoded = icu::UnicodeString::fromUTF8(text);
  std::vector<char32_t> points;
  for (int at = 0; at < decoded.length(); at = decoded.moveIndex32(at, 1)) {
    points.push_back(static_cast<char32_t>(decoded.char32At(at)));
  }
  return points;
}

/// What TeX reads as markup, and the symbols of mathematics, which pdfLaTeX lacks in text.
const std::map<char32_t, std::string>& latex_commands() {
  static const std::map<char32_t, std::string> commands = [] {
    // After \\, a bare [ or * would be read as its argument.
    std::map<char32_t, std::string> all = {{U'\\', "\\textbackslash{}"},
                                           {U'^', "\\textasciicircum{}"},
                                           {U'~', "\\textasciitilde{}"},
                                           {U'<', "\\textless{}"},
                                           {U'>', "\\textgreater{}"},
                                           {U'|', "\\textbar{}"},
                                           {U'`', "\\textasciigrave{}"},
                                           {U'"', "\\texttt{\\char34}"},
                                           {U'[', "{[}"},
                                           {U'*', "{*}"},
                                           {U'–', "--"},
                                           {U'—', "---"},
                                           {U'\u00a0', "~"}};
    for (const char c : std::string_view("{}$&#_%")) {
      all[static_cast<char32_t>(c)] = {'\\', c};
    }
    const auto add_math = [&](std::u32string_view characters, std::string_view symbols) {
      const std::vector<std::string> words = split_text(symbols, ' ');
      for (std::size_t at = 0; at < characters.size(); ++at) {
        all[characters[at]] = "$" + words.at(at) + "$";
      }
    };
    add_math(
        U"αβγδεζηθικλμ",
        R"(\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu)");
    add_math(U"νξοπρςστυφχψ",
             R"(\nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi)");
    add_math(U"ωϵϑϕµℓ", R"(\omega \epsilon \vartheta \phi \mu \ell)");
    add_math(U"ΓΔΘΛΞΠΣΥΦΨΩ",
             R"(\Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega)");
    add_math(U"ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "A B E Z H I K M N O P T X");
    add_math(U"≤≥≠≈≡∼∝≪≫±∓×",
             R"(\leq \geq \neq \approx \equiv \sim \propto \ll \gg \pm \mp \times)");
    add_math(U"÷·⋅−∗∘⊕⊗∞√∑∏",
             R"(\div \cdot \cdot - \ast \circ \oplus \otimes \infty \surd \sum \prod)");
    add_math(U"∂∇∈∉⊂⊆∪∩∅∀",
             R"(\partial \nabla \in \notin \subset \subseteq \cup \cap \emptyset \forall)");
    add_math(U"∃¬∧∨⊤⊥‖⟨⟩★′", R"(\exists \neg \wedge \vee \top \bot \| \langle \rangle \star ')");
    add_math(U"←→↑↓↔⇒",
             R"(\leftarrow \rightarrow \uparrow \downarrow \leftrightarrow \Rightarrow)");
    add_math(U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵀ", "^0 ^1 ^2 ^3 ^4 ^5 ^6 ^7 ^8 ^9 ^+ ^- ^n ^T");
    add_math(U"₀₁₂₃₄₅₆₇₈₉₊₋ᵢₖₙ", "_0 _1 _2 _3 _4 _5 _6 _7 _8 _9 _+ _- _i _k _n");
    return all;
  }();
  return commands;
}

/// Whether every LaTeX has it, in its default font encoding.
bool is_common_letter(char32_t point) {
  return point < 0x7f || (point >= U'À' && point <= U'ÿ' &&
                          std::u32string_view(U"ÐðÞþ").find(point) == std::u32string_view::npos);
}

/// Any text, in a form that compiles with no package.
std::string latex_text(const std::string& text) {
  std::string latex;
  for (const char32_t point : code_points(printable(text))) {
    std::string character;
    icu::UnicodeString(static_cast<UChar32>(point)).toUTF8String(character);
    if (const auto command = latex_commands().find(point); command != latex_commands().end()) {
      latex += command->second;
    } else if (is_common_letter(point)) {
      // Two hyphens would become a dash.
      latex += (point == U'-' && latex.ends_with('-') ? "{}" : "") + character;
    } else {
      const bool is_cyrillic = point >= 0x400 && point < 0x530;
      latex += fmt::format("\\hglchar{{{}}}{{{:04X}}}{{{}}}", character,
                           static_cast<unsigned>(point), is_cyrillic ? "T2A" : "T1");
    }
  }
  return latex;
}

/// The definition that `latex` needs before it, or the empty text.
std::string latex_definitions(const std::string& latex) {
  if (latex.find("\\hglchar{") == std::string::npos) {
    return "";
  }
  return "% A character as it is, if this LaTeX has it, and else its code.\n"
         "\\providecommand{\\hglchar}[3]{\\ifdefined\\Umathchar#1\\else"
         "\\ifcsname u8:\\detokenize{#1}\\endcsname{\\fontencoding{#3}\\selectfont#1}"
         "\\else{[U+#2]}\\fi\\fi}\n";
}

/// Roughly how many digits would be as wide as the text.
double latex_width(const std::string& text) {
  double width = 0;
  for (const char32_t point : code_points(printable(text))) {
    const auto is_in = [&](std::u32string_view set) { return set.find(point) != set.npos; };
    if (is_in(U" .,:;'!()[]fijlrtI-")) {
      width += 0.7;
    } else if (is_in(U"mwMW=+<>%&")) {
      width += 1.8;
    } else if (point < 0x7f) {
      width += point >= U'A' && point <= U'Z' ? 1.5 : 1.05;
    } else {
      // An unknown one may show as its code.
      width += point < 0x180 || latex_commands().contains(point) ? 1.6 : 8;
    }
  }
  return width;
}

// In points, for \footnotesize in a 10-point, two-column article.
constexpr double digit_width = 4.25;
constexpr double column_gap = 8;
constexpr std::size_t max_lines_a_float = 40;

class LatexTable {
 public:
  LatexTable(const ResultTable& table, const StudyFormat& style)
      : table_(table),
        style_(style),
        widest_(style.width == "column" ? style.column_width : style.page_width) {
    stacked_ = width_of(first_numbers<std::size_t>(table.header.size())) > widest_;
  }

  std::string floats() const {
    std::string latex;
    for (const std::vector<std::size_t>& columns : column_parts()) {
      for (std::size_t first = 0, end = 0; first < table_.rows.size(); first = end) {
        std::size_t lines = 0;
        while (end < table_.rows.size() && (lines < max_lines_a_float || is_footer(end))) {
          lines += has_second_line(end++, columns) ? 2 : 1;
        }
        latex += one_float(columns, first, end, latex.empty());
      }
    }
    return "% Needs \\usepackage{booktabs}. With graphicx, it also shrinks to a narrower page.\n" +
           latex;
  }

 private:
  bool is_footer(std::size_t row) const { return row + table_.footer_rows >= table_.rows.size(); }

  bool has_second_line(std::size_t row, const std::vector<std::size_t>& columns) const {
    return stacked_ && std::ranges::any_of(columns, [&](std::size_t column) {
             return !table_.rows[row][column].margin.empty();
           });
  }

  double width_of(const std::vector<std::size_t>& columns) const {
    double sum = 0;
    for (const std::size_t column : columns) {
      double widest = latex_width(table_.header[column]);
      for (const std::vector<TableCell>& row : table_.rows) {
        const TableCell& cell = row[column];
        const double text = latex_width(cell.text) * (cell.best ? 1.15 : 1);
        const double margin = cell.margin.empty() ? 0 : 0.95 * latex_width(" ±" + cell.margin);
        widest = std::max(widest, stacked_ ? std::max(text, margin) : text + margin);
      }
      sum += widest * digit_width + column_gap;
    }
    return sum;
  }

  /// Each part begins with the columns of words.
  std::vector<std::vector<std::size_t>> column_parts() const {
    const auto words = first_numbers<std::size_t>(table_.left_columns);
    std::vector<std::vector<std::size_t>> parts = {words};
    for (std::size_t column = words.size(); column < table_.header.size(); ++column) {
      if (parts.back() != words && width_of(parts.back()) + width_of({column}) > widest_) {
        parts.push_back(words);
      }
      parts.back().push_back(column);
    }
    return parts;
  }

  static std::string margin_of(const TableCell& cell) {
    return cell.margin.empty() ? "" : "{\\scriptsize$\\pm$" + latex_text(cell.margin) + "}";
  }

  std::string text_of(const TableCell& cell) const {
    std::string text = latex_text(cell.text);
    text = cell.best ? "\\textbf{" + text + "}" : text;
    text += stacked_ || cell.margin.empty() ? "" : "\\," + margin_of(cell);
    // An arrow takes no room, so that the figures stay in line.
    return text + (cell.worse ? "\\rlap{$\\downarrow$}" : cell.better ? "\\rlap{$\\uparrow$}" : "");
  }

  template <class Cell>
  static std::string line(const std::vector<std::size_t>& columns, const Cell& cell) {
    std::string text;
    for (const std::size_t column : columns) {
      text.append(column == columns.front() ? "" : " & ").append(cell(column));
    }
    // After a rule, booktabs would read a leading parenthesis as an option.
    return (text.starts_with('(') ? "{}" : "") + text + " \\\\";
  }

  std::string tabular(const std::vector<std::size_t>& columns, std::size_t first,
                      std::size_t end) const {
    std::string alignment;
    for (const std::size_t column : columns) {
      const auto has_margin = [&](const auto& row) { return !row[column].margin.empty(); };
      const bool is_ragged = !stacked_ && std::ranges::any_of(table_.rows, has_margin);
      alignment += column < table_.left_columns || is_ragged ? 'l' : 'r';
    }
    std::string latex = fmt::format(
        "\\begin{{tabular}}{{{}}}\n\\toprule\n{}\n", alignment,
        line(columns, [&](std::size_t column) { return latex_text(table_.header[column]); }));
    for (std::size_t at = first; at < end; ++at) {
      const std::vector<TableCell>& row = table_.rows[at];
      const bool has_groups = table_.left_columns > 1 && !is_footer(at);
      const bool goes_on = has_groups && at > first && row[0].text == table_.rows[at - 1][0].text;
      if (at == first || (has_groups && !goes_on) || (is_footer(at) && !is_footer(at - 1))) {
        latex += "\\midrule\n";
      }
      latex += line(columns, [&](std::size_t column) {
        return column == 0 && goes_on ? "" : text_of(row[column]);
      });
      if (has_second_line(at, columns)) {
        latex +=
            "[-2pt]\n" + line(columns, [&](std::size_t column) { return margin_of(row[column]); });
      }
      latex += "\n";
    }
    return latex + "\\bottomrule\n\\end{tabular}";
  }

  std::string one_float(const std::vector<std::size_t>& columns, std::size_t first, std::size_t end,
                        bool is_first) const {
    const std::string caption =
        latex_text(table_.caption + (is_first ? ". " + table_.legend : ", continued."));
    const std::string body = tabular(columns, first, end);
    // \hglchar is known only here, so such a caption stays out of the list of tables.
    return fmt::format(
        "\\begin{{{0}}}\n{1}\\centering\n\\caption{2}{{{3}}}{5}\\smallskip\n"
        "\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\\providecommand{{\\resizebox}}[3]{{#3}}\n"
        "\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n{4}}}\n"
        "\\end{{{0}}}\n",
        style_.width == "page" ||
                (style_.width != "column" && width_of(columns) > style_.column_width)
            ? "table*"
            : "table",
        latex_definitions(caption + body), latex_definitions(caption).empty() ? "" : "[]", caption,
        body, is_first && !table_.label.empty() ? "\\label{tab:" + table_.label + "}" : "");
  }

  const ResultTable& table_;
  const StudyFormat& style_;
  double widest_;
  bool stacked_ = false;
};

}  // namespace

std::string to_latex(const ResultTable& table, const StudyFormat& style) {
  return LatexTable(table, style).floats();
}

std::string latex_figure(const std::string& name, const std::string& caption, bool is_wide) {
  const std::string text = latex_text(caption);
  return fmt::format(
      "% Needs \\usepackage{{graphicx}}, and \\graphicspath to name the study's folder.\n"
      "\\begin{{{0}}}\n{1}\\centering\n\\includegraphics[width=\\linewidth]{{figures/{2}.pdf}}\n"
      "\\caption{3}{{{4}}}\\label{{fig:{2}}}\n\\end{{{0}}}\n",
      is_wide ? "figure*" : "figure", latex_definitions(text), name,
      latex_definitions(text).empty() ? "" : "[]", text);
}

}  // namespace hgl
