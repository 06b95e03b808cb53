// First places for the dots.
#include <hgl/eigenpairs.hpp>
#include <hgl/neighbours.hpp>
#include <hgl/sampling.hpp>
#include <numbers>

#include "draw/steps.hpp"

namespace hgl::drawing {
namespace {

constexpr std::size_t start_neighbours = 5;
constexpr double start_extent = 12;

/// The joined views of some rows. Dense columns are standardised, as their units may differ.
Features comparable_features(const Dataset& dataset, const std::vector<Index>& rows) {
  const std::vector<View> views = select_rows(dataset, rows).task.views;
  Features joined = join_views(views, view_means(views));
  if (joined.is_sparse()) {
    return joined;
  }
  arma::vec scales = joined.variance();
  scales.transform([](double variance) { return variance > 0 ? 1 / std::sqrt(variance) : 0; });
  return Features(arma::mat(joined.dense().each_col() % scales));
}

/// Evenly spread points around the origin, each further out than the one before.
std::vector<Point> sunflower(std::size_t count, double spacing) {
  const double golden_angle = std::numbers::pi * (3 - std::sqrt(5.0));
  std::vector<Point> points;
  Point mean;
  for (std::size_t at = 0; at < count; ++at) {
    const auto turn = static_cast<double>(at);
    const double radius = 0.62 * spacing * std::sqrt(turn + 0.5);
    points.push_back(radius * Point{std::cos(turn * golden_angle), std::sin(turn * golden_angle)});
    mean = mean + 1 / static_cast<double>(count) * points.back();
  }
  for (Point& point : points) {
    point = point - mean;
  }
  return points;
}

}  // namespace

std::vector<std::vector<Point>> spectral_start(const Drawing& drawing, const Dataset& dataset,
                                               const Context& context) {
  std::vector<Index> rows;
  for (const Zone& zone : drawing.zones) {
    rows.insert(rows.end(), zone.rows.begin(), zone.rows.end());
  }
  std::sort(rows.begin(), rows.end());
  const auto node = [&](Index row) {
    return static_cast<Index>(std::lower_bound(rows.begin(), rows.end(), row) - rows.begin());
  };

  // Labels dominate. Features order the rows within a zone, and a faint hyperedge over all rows
  // keeps the hypergraph connected.
  const auto edges = std::make_shared<EdgeSet>();
  std::vector<Index> members = first_numbers(rows.size());
  edges->add_hyperedge(members, 0.01);
  for (const Label& label : drawing.labels) {
    members.clear();
    for (const Index row : rows) {
      if (dataset.task.labels(label.index, row) > 0) {
        members.push_back(node(row));
      }
    }
    edges->add_hyperedge(members);
  }
  if (const Features features = comparable_features(dataset, rows); features.dimensions() > 0) {
    const auto picks = nearest_neighbours(features, start_neighbours, Search::exact, context);
    for (std::size_t at = 0; at < picks->index.n_elem; ++at) {
      edges->add_edge(static_cast<Index>(at / picks->index.n_rows), picks->index[at], 0.03);
    }
  }

  const std::optional<Eigenpairs> pairs =
      smallest_eigenpairs(rows.size(), {{edges}}, Normalization::normalized, 2, context);
  arma::mat places = pairs ? pairs->vectors : arma::mat();
  places.resize(rows.size(), 2);
  const double scale = start_extent * std::sqrt(static_cast<double>(rows.size()));
  std::vector<std::vector<Point>> starts;
  for (const Zone& zone : drawing.zones) {
    starts.emplace_back();
    for (const Index row : zone.rows) {
      starts.back().push_back(scale * Point{places(node(row), 0), 0.6 * places(node(row), 1)});
    }
  }
  return starts;
}

void place_dots(Drawing& drawing, const std::vector<std::vector<Point>>& starts) {
  const double spacing = std::min(1.5, std::sqrt(400 / static_cast<double>(drawing.drawn_rows())));
  drawing.dot_radius = 0.39 * spacing;
  for (std::size_t at = 0; at < drawing.zones.size(); ++at) {
    Zone& zone = drawing.zones[at];
    const std::size_t count = zone.rows.size();
    for (const Point start : starts[at]) {
      zone.centre = zone.centre + 1 / static_cast<double>(count) * start;
    }
    // From the rim inwards, each place goes to the row that starts furthest in its direction.
    auto waiting = first_numbers<std::size_t>(count);
    zone.dots.resize(count);
    for (std::vector<Point> places = sunflower(count, spacing); !places.empty();
         places.pop_back()) {
      const Point place = places.back();
      const auto next = std::max_element(waiting.begin(), waiting.end(), [&](auto a, auto b) {
        return dot(starts[at][a], place) < dot(starts[at][b], place);
      });
      zone.dots[*next] = zone.centre + place;
      zone.radius = std::max(zone.radius, length(place) + drawing.dot_radius);
      waiting.erase(next);
    }
  }
}

}  // namespace hgl::drawing
