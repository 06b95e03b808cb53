// The page: the picture, with each outline named where there is room, above its table.
#include <fmt/format.h>

#include <numbers>

#include "analysis/drawing/svg_text.hpp"
#include "core/text.hpp"

namespace hgl::drawing {
namespace {

constexpr double name_size = 14;
constexpr double caption_size = 11.5;

struct Box {
  Point low{1e9, 1e9};
  Point high{-1e9, -1e9};

  void take_in(Point p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  Point middle() const { return 0.5 * (low + high); }
  Point nearest(Point p) const {
    return {std::clamp(p.x, low.x, high.x), std::clamp(p.y, low.y, high.y)};
  }
  double distance(Point p) const { return length(p - nearest(p)); }
  bool meets(const Box& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y &&
           other.low.y < high.y;
  }
};

Box outline_box(const Drawing& drawing) {
  Box box;
  for (const Label& label : drawing.labels) {
    for (const Ring& ring : label.outline) {
      std::for_each(ring.begin(), ring.end(), [&](Point p) { box.take_in(p); });
    }
  }
  return box;
}

/// The drawing in the units of the page, centred, with its top at 0.
Drawing fit_to_page(Drawing drawing) {
  const Box box = outline_box(drawing);
  const Point size = box.high - box.low;
  const double scale = std::min({(page_width - 130) / size.x, 560 / size.y, 15.0});
  const auto move = [&](Point& p) {
    p = scale * (p - Point{box.middle().x, box.low.y}) + Point{page_width / 2, 0};
  };
  for (Label& label : drawing.labels) {
    for (Ring& ring : label.outline) {
      std::for_each(ring.begin(), ring.end(), move);
    }
  }
  for (Zone& zone : drawing.zones) {
    std::for_each(zone.dots.begin(), zone.dots.end(), move);
  }
  drawing.dot_radius *= scale;
  return drawing;
}

/// Points along an outline, a few pixels apart.
std::vector<Point> points_along(const Outline& outline) {
  std::vector<Point> points;
  for (const Ring& ring : outline) {
    Point from = ring.back();
    for (const Point to : ring) {
      const std::size_t steps = 1 + static_cast<std::size_t>(length(to - from) / 6);
      for (std::size_t step = 0; step < steps; ++step) {
        points.push_back(from +
                         static_cast<double>(step) / static_cast<double>(steps) * (to - from));
      }
      from = to;
    }
  }
  return points;
}

/// Where a label's name stands, and the point of its outline that it belongs to.
struct NamePlace {
  Box box;
  Point anchor;

  bool needs_leader() const { return box.distance(anchor) > 10; }
};

/// Finds each label's name a free place beside its outline, or else one that a line leads to.
class NamePlacer {
 public:
  explicit NamePlacer(const Drawing& drawing) : drawing_(drawing), frame_(outline_box(drawing)) {
    for (const Label& label : drawing.labels) {
      lines_.push_back(points_along(label.outline));
    }
  }

  std::optional<NamePlace> place(std::size_t label, double width) {
    static constexpr std::array<Point, 8> sides{
        {{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
    const Point half{width / 2, 0.55 * name_size};
    std::optional<NamePlace> best;
    double best_score = -1e9;
    for (const double gap : {5, 22, 40}) {
      for (std::size_t at = 0; at < lines_[label].size(); at += 3) {
        for (const Point side : sides) {
          const Point anchor = lines_[label][at];
          const Point middle = anchor + Point{side.x * (half.x + gap), side.y * (half.y + gap)};
          const NamePlace place{{middle - half, middle + half}, anchor};
          if (const auto merit = score(label, place); merit && *merit > best_score) {
            best = place;
            best_score = *merit;
          }
        }
      }
      if (best) {
        taken_.push_back({best->box.low - Point{12, 4}, best->box.high + Point{12, 4}});
        break;
      }
    }
    return best;
  }

 private:
  /// Higher for a place that is centred on the anchor and far from other outlines.
  std::optional<double> score(std::size_t label, const NamePlace& place) const {
    const Box& box = place.box;
    if (box.low.x < page_margin || box.high.x > page_width - page_margin ||
        std::any_of(taken_.begin(), taken_.end(),
                    [&](const Box& other) { return other.meets(box); })) {
      return std::nullopt;
    }
    double clearance = 40;
    for (std::size_t other = 0; other < lines_.size(); ++other) {
      for (const Point p : lines_[other]) {
        const double distance = box.distance(p);
        if (distance < (other == label ? 4 : 7)) {
          return std::nullopt;
        }
        clearance = other == label ? clearance : std::min(clearance, distance);
      }
      if (encloses(drawing_.labels[other].outline, box.middle())) {
        return std::nullopt;
      }
    }
    const double overhang = std::max({frame_.low.y - box.low.y, 0.0, box.high.y - frame_.high.y});
    return clearance - 0.25 * length(place.anchor - box.middle()) - 0.1 * overhang;
  }

  const Drawing& drawing_;
  Box frame_;
  std::vector<std::vector<Point>> lines_;
  std::vector<Box> taken_;
};

std::string name_at(const NamePlace& place, const std::string& name, std::size_t label) {
  const char* ink = style_of(label).ink;
  std::string svg = svg_text(place.box.middle() + Point{0, 0.33 * name_size}, name,
                             fmt::format("fill=\"{}\"", ink));
  if (place.needs_leader()) {
    const Point end = place.box.nearest(place.anchor);
    svg += fmt::format(R"(<path d="M{0:.1f} {1:.1f} {2:.1f} {3:.1f}" stroke="{4}"/>)"
                       "\n",
                       place.anchor.x, place.anchor.y, end.x, end.y, ink);
  }
  return svg;
}

std::string outline_path(const Outline& outline, std::size_t label, const std::string& name) {
  std::string path;
  for (const Ring& ring : outline) {
    for (const Point& p : ring) {
      path += fmt::format("{}{:.1f} {:.1f}", &p == &ring.front() ? "M" : " ", p.x, p.y);
    }
    path += "Z";
  }
  return fmt::format("<path fill-rule=\"evenodd\" {} d=\"{}\"><title>{}</title></path>\n",
                     outline_attributes(label), path, escape_markup(name));
}

/// A disc around the origin with a slice for each of the zone's labels.
std::string dot_shape(const Zone& zone, double radius) {
  std::string shape = fmt::format(R"(<circle r="{:.2f}" fill="{}"/>)", radius,
                                  style_of(zone.labels.front()).colour);
  const auto rim = [&](std::size_t slice) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(slice) / static_cast<double>(zone.labels.size());
    return fmt::format("{:.2f} {:.2f}", radius * std::sin(angle), -radius * std::cos(angle));
  };
  for (std::size_t slice = 1; slice < zone.labels.size(); ++slice) {
    shape += fmt::format(R"(<path d="M0 0L{0}A{1:.2f} {1:.2f} 0 0 1 {2}Z" fill="{3}"/>)",
                         rim(slice), radius, rim(slice + 1), style_of(zone.labels[slice]).colour);
  }
  return shape;
}

std::string zone_dots(const Drawing& drawing, std::size_t number, const Dataset& dataset) {
  const Zone& zone = drawing.zones[number];
  std::vector<std::string> names;
  for (const std::size_t label : zone.labels) {
    names.push_back(dataset.label_names[drawing.labels[label].index]);
  }
  std::string svg = fmt::format("<defs><g id=\"dot{}\">{}</g></defs>\n", number,
                                dot_shape(zone, drawing.dot_radius));
  for (std::size_t at = 0; at < zone.rows.size(); ++at) {
    svg += fmt::format(
        "<use xlink:href=\"#dot{}\" x=\"{:.1f}\" y=\"{:.1f}\"><title>{}</title></use>\n", number,
        zone.dots[at].x, zone.dots[at].y,
        escape_markup(printable(dataset.id(zone.rows[at]) + ": " + list_names(names))));
  }
  return svg;
}

std::string caption(const Drawing& drawing, const Dataset& dataset) {
  const std::size_t drawn = drawing.drawn_rows();
  std::string text = "Data: " + printable(dataset.name) + "; ";
  text += drawn < drawing.candidates ? fmt::format("a sample of {} of the ", drawn) : "the ";
  text += counted(drawing.candidates, "row");
  if (drawing.candidates < dataset.rows()) {
    text += " with any of these labels";
  }
  if (drawing.zones_left_out > 0) {
    text += ", leaving out the " + counted(drawing.zones_left_out, "rarest combination");
  }
  text += ". A dot is a row, and an outline holds the rows of one label.";
  if (!drawing.features.empty()) {
    text +=
        " The table gives feature means over all of a label's rows, drawn or not; the highest is "
        "bold.";
  }
  return text;
}

}  // namespace

std::string to_svg(const Drawing& drawing, const Dataset& dataset) {
  const Drawing page = fit_to_page(drawing);
  Box picture = outline_box(page);
  std::string outlines;
  std::string names;
  NamePlacer placer(page);
  for (std::size_t label = 0; label < page.labels.size(); ++label) {
    const std::string name = printable(dataset.label_names[page.labels[label].index]);
    outlines += outline_path(page.labels[label].outline, label, name);
    const std::string shown = cut_to_width(name, name_size, 190);
    if (const auto place = placer.place(label, 1.08 * text_width(shown, name_size))) {
      picture.take_in(place->box.low);
      picture.take_in(place->box.high);
      names += name_at(*place, shown, label);
    }
  }
  std::string body = outlines;
  for (std::size_t zone = 0; zone < page.zones.size(); ++zone) {
    body += zone_dots(page, zone, dataset);
  }
  body += fmt::format("<g font-size=\"{}\" font-weight=\"bold\" text-anchor=\"middle\">\n{}</g>\n",
                      name_size, names);

  double y = append_table(body, page, dataset, picture.high.y + 24) + 6;
  for (const std::string& line :
       wrap_to_width(caption(page, dataset), caption_size, page_width - 2 * page_margin, 4)) {
    y += 15;
    body +=
        svg_text({page_width / 2, y}, line,
                 fmt::format(R"(font-size="{}" fill="#555" text-anchor="middle")", caption_size));
  }

  const double top = std::floor(picture.low.y - page_margin);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
      R"(width="{0}" height="{1}" viewBox="0 {2} {0} {1}" role="img" fill="#222" font-size="13" )"
      R"(font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round">)"
      "\n<title>The labels of {3} as a hypergraph</title>\n"
      R"(<rect y="{2}" width="{0}" height="{1}" fill="#fff"/>)"
      "\n{4}</svg>\n",
      page_width, std::ceil(y + page_margin - top), top, escape_markup(printable(dataset.name)),
      body);
}

}  // namespace hgl::drawing
