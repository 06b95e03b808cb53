// Points and boxes in the plane.
#pragma once

#include <algorithm>
#include <cmath>

namespace hgl::drawing {

struct Point {
  double x = 0;
  double y = 0;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(double scale, Point a) { return {scale * a.x, scale * a.y}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double length(Point a) { return std::sqrt(dot(a, a)); }

/// The point of the segment from a to b that is nearest to p, from 0 at a to 1 at b.
inline double nearest_along(Point p, Point a, Point b) {
  return std::clamp(dot(p - a, b - a) / std::max(dot(b - a, b - a), 1e-12), 0.0, 1.0);
}

struct Box {
  Point low{1e9, 1e9};
  Point high{-1e9, -1e9};

  void take_in(Point p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  Point middle() const { return 0.5 * (low + high); }
  Point size() const { return high - low; }
  Point nearest(Point p) const {
    return {std::clamp(p.x, low.x, high.x), std::clamp(p.y, low.y, high.y)};
  }
  double distance(Point p) const { return length(p - nearest(p)); }
  bool meets(const Box& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y &&
           other.low.y < high.y;
  }
};

}  // namespace hgl::drawing
