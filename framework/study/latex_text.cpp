#include "study/latex_text.hpp"

#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <map>
#include <vector>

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

}  // namespace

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

std::string latex_definitions(const std::string& latex) {
  if (latex.find("\\hglchar{") == std::string::npos) {
    return "";
  }
  return "% A character as it is, if this LaTeX has it, and else its code.\n"
         "\\providecommand{\\hglchar}[3]{\\ifdefined\\Umathchar#1\\else"
         "\\ifcsname u8:\\detokenize{#1}\\endcsname{\\fontencoding{#3}\\selectfont#1}"
         "\\else{[U+#2]}\\fi\\fi}\n";
}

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

}  // namespace hgl
