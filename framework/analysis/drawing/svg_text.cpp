#include "analysis/drawing/svg_text.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace hgl::drawing {
namespace {

/// The width of a byte of UTF-8, in font sizes. A character counts at its first byte.
double byte_width(char c) {
  const auto byte = static_cast<unsigned char>(c);
  if (byte >= 0x80) {
    return byte < 0xC0 ? 0 : (byte < 0xE3 ? 0.7 : 1.05);
  }
  if (std::string_view("ijlft.,:;'| -").find(c) != std::string_view::npos) {
    return 0.36;
  }
  if (std::string_view("mwMW%@").find(c) != std::string_view::npos) {
    return 0.95;
  }
  return c >= 'A' && c <= 'Z' ? 0.72 : 0.61;
}

std::size_t bytes_that_fit(const std::string& text, double size, double width) {
  std::size_t count = 0;
  for (; count < text.size(); ++count) {
    width -= size * byte_width(text[count]);
    if (width < 0) {
      break;
    }
  }
  return count;
}

}  // namespace

const LabelStyle& style_of(std::size_t label) {
  // Mostly from Okabe and Ito's and Paul Tol's colours for colour-blind readers.
  static constexpr std::array<LabelStyle, most_labels> styles{{
      {"#0072b2", "#005a8d", "none"},
      {"#e69f00", "#9a6a00", "7 3"},
      {"#009e73", "#007554", "2 2.5"},
      {"#cc79a7", "#a3437a", "9 3 2 3"},
      {"#b2182b", "#b2182b", "4 2.5"},
      {"#56b4e9", "#1c7db5", "13 3"},
      {"#332288", "#332288", "7 3 2 3 2 3"},
      {"#999933", "#6f6f1f", "none"},
      {"#882255", "#882255", "2 2.5"},
      {"#666666", "#555555", "7 3"},
  }};
  return styles.at(label);
}

std::string outline_attributes(std::size_t label) {
  return fmt::format(
      R"(fill="{0}" fill-opacity="0.11" stroke="{0}" stroke-width="1.7" stroke-dasharray="{1}")",
      style_of(label).colour, style_of(label).dashes);
}

double text_width(const std::string& text, double size) {
  double width = 0;
  for (const char c : text) {
    width += size * byte_width(c);
  }
  return width;
}

std::string cut_to_width(const std::string& text, double size, double width) {
  return bytes_that_fit(text, size, width) == text.size()
             ? text
             : text.substr(0, bytes_that_fit(text, size, width - size)) + "…";
}

std::vector<std::string> wrap_to_width(std::string text, double size, double width,
                                       std::size_t most) {
  std::vector<std::string> lines;
  while (lines.size() + 1 < most && bytes_that_fit(text, size, width) < text.size()) {
    std::size_t end = bytes_that_fit(text, size, width);
    const std::size_t pause = text.substr(0, end).find_last_of(" _-=/");
    end = pause != std::string::npos && pause > 1 ? pause + 1 : end;
    lines.push_back(text.substr(0, end));
    text.erase(0, end);
  }
  lines.push_back(cut_to_width(text, size, width));
  return lines;
}

std::string svg_text(Point at, const std::string& text, const std::string& attributes) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}{}>{}</text>\n", at.x, at.y,
                     attributes.empty() ? "" : " ", attributes, escape_markup(text));
}

}  // namespace hgl::drawing
