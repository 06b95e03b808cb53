#include "draw/svg.hpp"

#include <fmt/format.h>

#include <array>
#include <sstream>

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

Attribute::Attribute(const char* key, double number)
    : name(key), value(fmt::format("{}", std::round(100 * number) / 100)) {}

Element Element::add(const char* name, const Attributes& attributes) const {
  return Element(pugi::xml_node(node_).append_child(name)).set(attributes);
}

Element Element::add_text(Point at, const std::string& text, const Attributes& attributes) const {
  Element element = add("text", {{"x", at.x}, {"y", at.y}}).set(attributes);
  element.node_.text() = text.c_str();
  return element;
}

const Element& Element::set(const Attributes& attributes) const {
  for (const Attribute& attribute : attributes) {
    pugi::xml_node(node_).append_attribute(attribute.name) = attribute.value.c_str();
  }
  return *this;
}

void Element::set_title(const std::string& text) const { add("title").node_.text() = text.c_str(); }

Page::Page(const std::string& title) : body_(document_.append_child("svg")), background_(body_) {
  body_.set({{"xmlns", "http://www.w3.org/2000/svg"},
             {"xmlns:xlink", "http://www.w3.org/1999/xlink"},
             {"role", "img"},
             {"fill", "#222"},
             {"font-size", 13},
             {"font-family", "Helvetica, Arial, sans-serif"},
             {"stroke-linejoin", "round"}});
  body_.set_title(title);
  background_ = body_.add("rect", {{"fill", "#fff"}});
}

std::string Page::finish(double top, double bottom, const std::string& caption) {
  constexpr double size = 11.5;
  const Element lines =
      body_.add("g", {{"font-size", size}, {"fill", "#555"}, {"text-anchor", "middle"}});
  bottom += 6;
  for (const std::string& line : wrap_to_width(caption, size, page_width - 2 * page_margin, 4)) {
    bottom += 15;
    lines.add_text({page_width / 2, bottom}, line);
  }
  top = std::floor(top - page_margin);
  const double height = std::ceil(bottom + page_margin - top);
  body_.set({{"width", page_width},
             {"height", height},
             {"viewBox", fmt::format("0 {} {} {}", top, page_width, height)}});
  background_.set({{"y", top}, {"width", page_width}, {"height", height}});
  std::ostringstream text;
  document_.save(text, "", pugi::format_indent | pugi::format_no_declaration);
  return text.str();
}

std::string coordinates(Point p) { return fmt::format("{:.1f} {:.1f}", p.x, p.y); }

const LabelStyle& style_of(std::size_t label) {
  // Mostly from Okabe and Ito's and Paul Tol's colours for colour-blind readers.
  static constexpr std::array<LabelStyle, style_count> styles{{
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

Attributes outline_attributes(std::size_t label) {
  const LabelStyle& style = style_of(label);
  return {{"fill", style.colour},
          {"fill-opacity", 0.11},
          {"stroke", style.colour},
          {"stroke-width", 1.7},
          {"stroke-dasharray", style.dashes}};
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
                                       std::size_t limit) {
  std::vector<std::string> lines;
  while (lines.size() + 1 < limit && bytes_that_fit(text, size, width) < text.size()) {
    std::size_t end = bytes_that_fit(text, size, width);
    const std::size_t pause = text.substr(0, end).find_last_of(" _-=/");
    end = pause != std::string::npos && pause > 1 ? pause + 1 : end;
    lines.push_back(text.substr(0, end));
    text.erase(0, end);
  }
  lines.push_back(cut_to_width(text, size, width));
  return lines;
}

}  // namespace hgl::drawing
