// The steps of draw(). Lengths are in units of the space between dots in a drawing of 400.
#pragma once

#include "draw/drawing.hpp"
#include "draw/svg.hpp"

namespace hgl::drawing {

std::vector<FeatureMeans> feature_table(const Dataset& dataset, const std::vector<Label>& labels,
                                        const std::vector<std::string>& names);

/// For each zone, the places of its rows in a spectral embedding of the drawn hypergraph.
std::vector<std::vector<Point>> spectral_start(const Drawing& drawing, const Dataset& dataset,
                                               const Context& context);

/// Gives each zone its disc, around the mean of its rows' starts, and spreads the dots over it.
void place_dots(Drawing& drawing, const std::vector<std::vector<Point>>& starts);

/// Moves the zones apart, and so that each label's zones are joined by short, clear corridors.
void arrange_zones(Drawing& drawing, const Context& context);

Outline trace_outline(const std::vector<Zone>& zones, std::size_t label);

/// Adds the legend and the feature means, from `top` down. Returns where they end.
double add_table(Element parent, const Drawing& drawing, const Dataset& dataset, double top);

/// How far outside a zone's disc its outline number `rank` runs.
inline double margin(std::size_t rank) { return 0.45 + 0.42 * static_cast<double>(rank); }
inline double outer_radius(const Zone& zone) {
  return zone.radius + margin(zone.labels.size() - 1);
}

/// Two zones that a label's outline joins.
struct Corridor {
  std::size_t from = 0;
  std::size_t to = 0;
  std::size_t label = 0;
};

/// Appends the shortest corridors that join all of a label's zones.
void add_corridors(const std::vector<Zone>& zones, std::size_t label,
                   std::vector<Corridor>& corridors);

}  // namespace hgl::drawing
