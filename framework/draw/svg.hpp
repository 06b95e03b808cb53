// What all pictures share: the page, its elements, colours and text.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "draw/geometry.hpp"

namespace hgl::drawing {

inline constexpr double page_width = 900;
inline constexpr double page_margin = 20;
inline constexpr std::size_t style_count = 10;

struct Attribute {
  Attribute(const char* key, std::string text) : name(key), value(std::move(text)) {}
  /// Rounded to two decimals.
  Attribute(const char* key, double number);

  const char* name;
  std::string value;
};

using Attributes = std::vector<Attribute>;

/// A handle on an element of a Page. Text is given as it is to be read.
class Element {
 public:
  explicit Element(pugi::xml_node node) : node_(node) {}

  /// These return the new child.
  Element add(const char* name, const Attributes& attributes = {}) const;
  Element add_text(Point at, const std::string& text, const Attributes& attributes = {}) const;

  const Element& set(const Attributes& attributes) const;
  /// What a browser shows under the pointer.
  void set_title(const std::string& text) const;

 private:
  pugi::xml_node node_;
};

/// A white page of page_width, whose height is set last.
class Page {
 public:
  explicit Page(const std::string& title);

  const Element& body() const { return body_; }
  /// The file's text, with the caption below `bottom` and margins all round.
  std::string finish(double top, double bottom, const std::string& caption);

 private:
  pugi::xml_document document_;
  Element body_;
  Element background_;
};

/// "x y", for the data of a path.
std::string coordinates(Point p);

struct LabelStyle {
  const char* colour;
  /// Darker, to be read as text.
  const char* ink;
  /// Tells outlines apart without colour.
  const char* dashes;
};

const LabelStyle& style_of(std::size_t label);
/// The fill and stroke of a label's outline.
Attributes outline_attributes(std::size_t label);

/// An estimate, as the viewer picks the font.
double text_width(const std::string& text, double size);
/// Ends in an ellipsis if it is too wide.
std::string cut_to_width(const std::string& text, double size, double width);
/// At most `limit` lines, broken after spaces and punctuation where there are any.
std::vector<std::string> wrap_to_width(std::string text, double size, double width,
                                       std::size_t limit);

}  // namespace hgl::drawing
