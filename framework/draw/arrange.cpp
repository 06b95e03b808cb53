// Relaxing the zones by simulated annealing.
#include <bit>
#include <numbers>

#include "draw/steps.hpp"

namespace hgl::drawing {
namespace {

constexpr std::size_t annealing_runs = 4;
constexpr std::size_t moves_a_zone = 1500;
/// The room between two zones' outermost outlines.
constexpr double zone_gap = 1.3;

double gap_between(const Zone& a, const Zone& b) {
  return length(a.centre - b.centre) - outer_radius(a) - outer_radius(b);
}

bool segments_cross(Point a, Point b, Point c, Point d) {
  const auto side = [](Point from, Point to, Point p) {
    return (to.x - from.x) * (p.y - from.y) - (to.y - from.y) * (p.x - from.x);
  };
  return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

/// Scores how hard an arrangement is to read.
class Clutter {
 public:
  Clutter(const std::vector<Zone>& zones, std::size_t labels) : labels_(labels) {
    for (const Zone& zone : zones) {
      masks_.push_back(0);
      for (const std::size_t label : zone.labels) {
        masks_.back() |= 1U << label;
      }
    }
  }

  /// Stops early once the score is above `limit`.
  double operator()(const std::vector<Zone>& zones, double limit) {
    double score = of_zones(zones);
    corridors_.clear();
    for (std::size_t label = 0; label < labels_ && score <= limit; ++label) {
      const std::size_t first = corridors_.size();
      add_corridors(zones, label, corridors_);
      for (std::size_t at = first; at < corridors_.size(); ++at) {
        score += of_corridor(zones, corridors_[at]) + crossings(zones, corridors_[at], first);
      }
    }
    return score;
  }

 private:
  /// The distance from the middle of a landscape page, overlaps, and the distance between zones
  /// that share labels, which counts most for large ones.
  double of_zones(const std::vector<Zone>& zones) const {
    double score = 0;
    for (std::size_t a = 0; a < zones.size(); ++a) {
      const Point centre = zones[a].centre;
      score += 0.002 * outer_radius(zones[a]) * (centre.x * centre.x + 4 * centre.y * centre.y);
      for (std::size_t b = 0; b < a; ++b) {
        // Zones with nothing in common get more room, so that their outlines stand apart.
        const double wanted = (masks_[a] & masks_[b]) == 0 ? 1.4 * zone_gap : zone_gap;
        const double gap = gap_between(zones[a], zones[b]) - wanted;
        const double pull =
            0.012 * std::popcount(masks_[a] & masks_[b]) * zones[a].radius * zones[b].radius;
        score += gap < 0 ? gap * (8 * gap - 4) : pull * gap;
      }
    }
    return score;
  }

  /// Its length, and how far other labels' zones stand in its way.
  double of_corridor(const std::vector<Zone>& zones, const Corridor& corridor) const {
    const Zone& from = zones[corridor.from];
    const Zone& to = zones[corridor.to];
    const double half_width = 0.5 * std::min(from.radius, to.radius) + 1.2;
    double score = std::max(zone_gap, gap_between(from, to));
    for (std::size_t other = 0; other < zones.size(); ++other) {
      if ((masks_[other] >> corridor.label & 1U) == 0) {
        const Point centre = zones[other].centre;
        const Point nearest =
            from.centre + nearest_along(centre, from.centre, to.centre) * (to.centre - from.centre);
        const double room = length(centre - nearest) - outer_radius(zones[other]);
        score += 6 * std::max(0.0, half_width - room);
      }
    }
    return score;
  }

  double crossings(const std::vector<Zone>& zones, const Corridor& corridor,
                   std::size_t earlier) const {
    double score = 0;
    for (const Corridor& other : std::span(corridors_).first(earlier)) {
      if (segments_cross(zones[corridor.from].centre, zones[corridor.to].centre,
                         zones[other.from].centre, zones[other.to].centre)) {
        score += 4;
      }
    }
    return score;
  }

  std::size_t labels_;
  std::vector<unsigned> masks_;
  std::vector<Corridor> corridors_;
};

/// Returns the clutter that is left.
double anneal(std::vector<Zone>& zones, std::size_t labels, std::mt19937_64 random,
              const Context& context) {
  const auto uniform = [&] { return static_cast<double>((random() >> 11U) + 1) * 0x1p-53; };
  Clutter clutter(zones, labels);
  double current = clutter(zones, arma::datum::inf);
  const std::size_t moves = moves_a_zone * std::clamp<std::size_t>(zones.size(), 10, 30);
  for (std::size_t move = 0; move < moves; ++move) {
    context.check_cancelled();
    const double left = 1 - static_cast<double>(move) / static_cast<double>(moves);
    const double temperature = 5 * left * left * left;
    Zone& zone = zones[random() % zones.size()];
    Zone& other = zones[random() % zones.size()];
    const Point was = zone.centre;
    const Point other_was = other.centre;
    const double angle = 2 * std::numbers::pi * uniform();
    const Point direction{std::cos(angle), std::sin(angle)};
    if (const double kind = uniform(); kind < 0.12) {
      std::swap(zone.centre, other.centre);
    } else if (kind < 0.3) {
      zone.centre = other_was + (outer_radius(zone) + outer_radius(other) + zone_gap) * direction;
    } else {
      zone.centre = was + (0.3 + 2.5 * left) * uniform() * direction;
    }
    const double limit = current - temperature * std::log(uniform());
    if (const double score = clutter(zones, limit); score <= limit) {
      current = score;
    } else {
      other.centre = other_was;
      zone.centre = was;
    }
  }
  return current;
}

/// Annealing only discourages overlaps, but the outlines need there to be none.
void spread_until_apart(std::vector<Zone>& zones) {
  double scale = 1;
  for (std::size_t a = 0; a < zones.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double needed = outer_radius(zones[a]) + outer_radius(zones[b]) + zone_gap / 2;
      scale = std::max(scale, needed / length(zones[a].centre - zones[b].centre));
    }
  }
  for (Zone& zone : zones) {
    zone.centre = scale * zone.centre;
  }
}

}  // namespace

// Prim's algorithm on a complete graph of a few nodes. It runs for every move, so it avoids
// building a graph.
void add_corridors(const std::vector<Zone>& zones, std::size_t label,
                   std::vector<Corridor>& corridors) {
  struct Waiting {
    Corridor corridor;
    double gap = arma::datum::inf;
  };
  std::vector<Waiting> waiting;
  waiting.reserve(zones.size());
  for (std::size_t zone = 0; zone < zones.size(); ++zone) {
    if (zones[zone].has(label)) {
      waiting.push_back({{zone, zone, label}});
    }
  }
  while (waiting.size() > 1) {
    const std::size_t joined = waiting.back().corridor.to;
    waiting.pop_back();
    for (Waiting& next : waiting) {
      if (const double gap = gap_between(zones[joined], zones[next.corridor.to]); gap < next.gap) {
        next.gap = gap;
        next.corridor.from = joined;
      }
    }
    std::iter_swap(
        std::min_element(waiting.begin(), waiting.end(),
                         [](const Waiting& a, const Waiting& b) { return a.gap < b.gap; }),
        waiting.end() - 1);
    corridors.push_back(waiting.back().corridor);
  }
}

void arrange_zones(Drawing& drawing, const Context& context) {
  std::vector<std::vector<Zone>> runs(annealing_runs, drawing.zones);
  std::vector<double> clutter(annealing_runs);
  context.parallel_for(annealing_runs, [&](std::size_t run) {
    clutter[run] = anneal(runs[run], drawing.labels.size(), context.random("layout", run), context);
  });
  std::vector<Zone>& best =
      runs[std::min_element(clutter.begin(), clutter.end()) - clutter.begin()];
  spread_until_apart(best);
  for (std::size_t zone = 0; zone < best.size(); ++zone) {
    for (Point& point : best[zone].dots) {
      point = point + best[zone].centre - drawing.zones[zone].centre;
    }
  }
  drawing.zones = std::move(best);
}

}  // namespace hgl::drawing
