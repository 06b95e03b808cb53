// A label's outline is the zero line of a field that is negative on its zones and corridors, and
// positive on all other zones. A convex hull would take in rows that lack the label.
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/geometry/algorithms/simplify.hpp>
#include <boost/geometry/geometries/register/linestring.hpp>
#include <boost/geometry/geometries/register/point.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include "draw/steps.hpp"

BOOST_GEOMETRY_REGISTER_POINT_2D(hgl::drawing::Point, double, boost::geometry::cs::cartesian, x, y)
BOOST_GEOMETRY_REGISTER_LINESTRING(hgl::drawing::Ring)

namespace hgl::drawing {
namespace {

constexpr double grid_step = 0.12;

/// The minimum, with the corner between a and b rounded over a width.
double smooth_min(double a, double b, double width) {
  const double blend = std::max(0.0, width - std::abs(a - b));
  return std::min(a, b) - blend * blend / (4 * width);
}

class LabelField {
 public:
  LabelField(const std::vector<Zone>& zones, std::size_t label) : zones_(zones) {
    for (const Zone& zone : zones) {
      const auto found = std::find(zone.labels.begin(), zone.labels.end(), label);
      margins_.push_back(found == zone.labels.end() ? 0 : margin(found - zone.labels.begin()));
    }
    add_corridors(zones, label, corridors_);
    // Zones that almost touch are joined too, or the outline would pinch between them.
    for (std::size_t a = 0; a < zones.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const double gap = length(zones[a].centre - zones[b].centre) - zones[a].radius -
                           zones[b].radius - margins_[a] - margins_[b];
        if (margins_[a] > 0 && margins_[b] > 0 && gap < 2.4) {
          corridors_.push_back({a, b, label});
        }
      }
    }
  }

  /// About the distance to the outline; negative inside.
  double operator()(Point p) const {
    double discs = 1e6;
    double strangers = 1e6;
    for (std::size_t at = 0; at < zones_.size(); ++at) {
      const double distance = length(p - zones_[at].centre);
      if (margins_[at] > 0) {
        discs = smooth_min(discs, distance - zones_[at].radius - margins_[at], 3);
      } else {
        strangers = smooth_min(strangers, distance - outer_radius(zones_[at]) - 0.3, 0.5);
      }
    }
    double corridors = 1e6;
    for (const Corridor& corridor : corridors_) {
      corridors = std::min(corridors, to_corridor(p, corridor));
    }
    return -smooth_min(-smooth_min(discs, corridors, 1.2), strangers, 0.6);
  }

 private:
  double to_corridor(Point p, const Corridor& corridor) const {
    const Zone& from = zones_[corridor.from];
    const Zone& to = zones_[corridor.to];
    const double along = nearest_along(p, from.centre, to.centre);
    const double half_width = 0.65 * std::min(from.radius, to.radius) - 0.45 +
                              std::lerp(margins_[corridor.from], margins_[corridor.to], along);
    return length(p - from.centre - along * (to.centre - from.centre)) - half_width;
  }

  const std::vector<Zone>& zones_;
  /// 0 for the zones of other labels.
  std::vector<double> margins_;
  std::vector<Corridor> corridors_;
};

/// The zero lines of values on a grid with a positive border, by marching squares.
Outline zero_lines(const arma::mat& values, Point origin) {
  // A side of a cell is named by the numbers of its two corners, the negative one first.
  using Side = std::pair<std::size_t, std::size_t>;
  const std::size_t width = values.n_rows;
  std::map<Side, Side> next_side;
  for (std::size_t cell = 0; cell + width + 1 < values.n_elem; ++cell) {
    const std::array corners{cell, cell + 1, cell + 1 + width, cell + width};
    const auto corner = [&](std::size_t turn) { return corners[turn % 4]; };
    const auto inside = [&](std::size_t turn) { return values[corner(turn)] < 0; };
    for (std::size_t enter = 0; enter < 4; ++enter) {
      if (!inside(enter) && inside(enter + 1)) {
        std::size_t leave = enter + 1;
        while (inside(leave + 1)) {
          ++leave;
        }
        next_side[{corner(enter + 1), corner(enter)}] = {corner(leave), corner(leave + 1)};
      }
    }
  }

  const auto place = [&](std::size_t corner) {
    const std::size_t line = corner / width;
    return origin +
           grid_step * Point{static_cast<double>(corner % width), static_cast<double>(line)};
  };
  Outline outline;
  while (!next_side.empty()) {
    Ring ring;
    for (auto side = next_side.begin(); side != next_side.end();) {
      const auto [in, out] = side->first;
      ring.push_back(place(in) +
                     values[in] / (values[in] - values[out]) * (place(out) - place(in)));
      const Side next = side->second;
      next_side.erase(side);
      side = next_side.find(next);
    }
    outline.push_back(std::move(ring));
  }
  return outline;
}

}  // namespace

bool encloses(const Outline& outline, Point point) {
  bool inside = false;
  for (const Ring& ring : outline) {
    Point a = ring.back();
    for (const Point b : ring) {
      if ((a.y > point.y) != (b.y > point.y) &&
          point.x < std::lerp(a.x, b.x, (point.y - a.y) / (b.y - a.y))) {
        inside = !inside;
      }
      a = b;
    }
  }
  return inside;
}

Outline trace_outline(const std::vector<Zone>& zones, std::size_t label) {
  Box box;
  for (const Zone& zone : zones) {
    if (zone.has(label)) {
      const double reach = outer_radius(zone) + 4;
      box.take_in(zone.centre - Point{reach, reach});
      box.take_in(zone.centre + Point{reach, reach});
    }
  }
  const LabelField field(zones, label);
  arma::mat values(static_cast<arma::uword>(box.size().x / grid_step),
                   static_cast<arma::uword>(box.size().y / grid_step), arma::fill::ones);
  for (std::size_t y = 1; y + 1 < values.n_cols; ++y) {
    for (std::size_t x = 1; x + 1 < values.n_rows; ++x) {
      values.at(x, y) =
          field(box.low + grid_step * Point{static_cast<double>(x), static_cast<double>(y)});
    }
  }

  Outline outline;
  for (const Ring& ring : zero_lines(values, box.low)) {
    // Small holes and islands with no dot in them would only be noise.
    const bool speck =
        ring.size() < 200 && std::none_of(zones.begin(), zones.end(), [&](const Zone& zone) {
          return encloses({ring}, zone.centre);
        });
    if (!speck) {
      boost::geometry::simplify(ring, outline.emplace_back(), 0.008);
    }
  }
  return outline;
}

}  // namespace hgl::drawing
