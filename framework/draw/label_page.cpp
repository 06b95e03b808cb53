// The page: the picture, with each outline named where there is room, above its table.
#include <fmt/format.h>

#include <numbers>

#include "draw/steps.hpp"
#include "support/text/text.hpp"

namespace hgl::drawing {
namespace {

constexpr double name_size = 14;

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
  const Point size = box.size();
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

void add_name(Element parent, const NamePlace& place, const std::string& name, std::size_t label) {
  const char* ink = style_of(label).ink;
  parent.add_text(place.box.middle() + Point{0, 0.33 * name_size}, name, {{"fill", ink}});
  if (place.needs_leader()) {
    const Point end = place.box.nearest(place.anchor);
    parent.add("path",
               {{"d", "M" + coordinates(place.anchor) + " " + coordinates(end)}, {"stroke", ink}});
  }
}

std::string outline_path(const Outline& outline) {
  std::string path;
  for (const Ring& ring : outline) {
    for (const Point& p : ring) {
      path += (&p == &ring.front() ? "M" : " ") + coordinates(p);
    }
    path += "Z";
  }
  return path;
}

/// A disc around the origin with a slice for each of the zone's labels.
void add_dot_shape(Element parent, const Zone& zone, double radius) {
  parent.add("circle", {{"r", radius}, {"fill", style_of(zone.labels.front()).colour}});
  const auto rim = [&](std::size_t slice) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(slice) / static_cast<double>(zone.labels.size());
    return fmt::format("{:.2f} {:.2f}", radius * std::sin(angle), -radius * std::cos(angle));
  };
  for (std::size_t slice = 1; slice < zone.labels.size(); ++slice) {
    parent.add("path", {{"d", fmt::format("M0 0L{0}A{1:.2f} {1:.2f} 0 0 1 {2}Z", rim(slice), radius,
                                          rim(slice + 1))},
                        {"fill", style_of(zone.labels[slice]).colour}});
  }
}

void add_dots(Element parent, const Drawing& drawing, std::size_t number, const Dataset& dataset) {
  const Zone& zone = drawing.zones[number];
  std::vector<std::string> names;
  for (const std::size_t label : zone.labels) {
    names.push_back(dataset.task.label_names[drawing.labels[label].index]);
  }
  const std::string id = fmt::format("dot{}", number);
  add_dot_shape(parent.add("defs").add("g", {{"id", id}}), zone, drawing.dot_radius);
  for (std::size_t at = 0; at < zone.rows.size(); ++at) {
    parent.add("use", {{"xlink:href", "#" + id}, {"x", zone.dots[at].x}, {"y", zone.dots[at].y}})
        .set_title(printable(dataset.id(zone.rows[at]) + ": " + list_names(names)));
  }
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
  const Drawing fitted = fit_to_page(drawing);
  Page page("The labels of " + printable(dataset.name) + " as a hypergraph");
  const Element outlines = page.body().add("g", {{"fill-rule", "evenodd"}});
  for (std::size_t zone = 0; zone < fitted.zones.size(); ++zone) {
    add_dots(page.body(), fitted, zone, dataset);
  }
  const Element names = page.body().add(
      "g", {{"font-size", name_size}, {"font-weight", "bold"}, {"text-anchor", "middle"}});

  Box picture = outline_box(fitted);
  NamePlacer placer(fitted);
  for (std::size_t label = 0; label < fitted.labels.size(); ++label) {
    const std::string name = printable(dataset.task.label_names[fitted.labels[label].index]);
    outlines.add("path", outline_attributes(label))
        .set({{"d", outline_path(fitted.labels[label].outline)}})
        .set_title(name);
    const std::string shown = cut_to_width(name, name_size, 190);
    if (const auto place = placer.place(label, 1.08 * text_width(shown, name_size))) {
      picture.take_in(place->box.low);
      picture.take_in(place->box.high);
      add_name(names, *place, shown, label);
    }
  }
  const double bottom = add_table(page.body(), fitted, dataset, picture.high.y + 24);
  return page.finish(picture.low.y, bottom, caption(fitted, dataset));
}

}  // namespace hgl::drawing
