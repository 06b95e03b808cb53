// What the picture and the table of a drawing share: colours, strokes and text.
#pragma once

#include "analysis/drawing/drawing.hpp"

namespace hgl::drawing {

inline constexpr double page_width = 900;
inline constexpr double page_margin = 20;

struct LabelStyle {
  const char* colour;
  /// Darker, to be read as text.
  const char* ink;
  /// Tells outlines apart without colour.
  const char* dashes;
};

const LabelStyle& style_of(std::size_t label);
/// The fill and stroke attributes of a label's outline.
std::string outline_attributes(std::size_t label);

/// An estimate, as the viewer picks the font.
double text_width(const std::string& text, double size);
/// Ends in an ellipsis if it is too wide.
std::string cut_to_width(const std::string& text, double size, double width);
/// At most `most` lines, broken after spaces and punctuation where there are any.
std::vector<std::string> wrap_to_width(std::string text, double size, double width,
                                       std::size_t most);
/// A text element; the text is escaped here.
std::string svg_text(Point at, const std::string& text, const std::string& attributes = {});

/// Appends the legend and the feature means, from `top` down. Returns where they end.
double append_table(std::string& svg, const Drawing& drawing, const Dataset& dataset, double top);

}  // namespace hgl::drawing
