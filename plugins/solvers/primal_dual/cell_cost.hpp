// The part of J that belongs to one cell:  γ · loss(f, y) + ridge · f².
#pragma once

#include <algorithm>
#include <hgl/solver.hpp>

namespace hgl::primal_dual {

class CellCost {
 public:
  explicit CellCost(const Problem& problem)
      : problem_(problem),
        loss_(*problem.loss),
        shape_(loss_.shape()),
        covers_all_(loss_.traits().covers_unknown),
        ridge_(problem.regularizer.ridge) {}

  /// `cell` is an index in the targets.
  double value(std::size_t cell, double f) const {
    const double gamma = gamma_at(cell);
    return ridge_ * f * f + (gamma > 0 ? gamma * loss_.value(f, problem_.targets[cell]) : 0);
  }

  /// The f that minimises value(f) + slope · f + stiffness · f² / 2, for a stiffness above 0.
  double minimiser(std::size_t cell, double slope, double stiffness) const {
    const double gamma = gamma_at(cell);
    const double y = problem_.targets[cell];
    stiffness += 2 * ridge_;
    if (gamma == 0 || shape_ == Loss::Shape::squared) {
      return (2 * gamma * y - slope) / (2 * gamma + stiffness);
    }
    const double free = -slope / stiffness;
    if (shape_ == Loss::Shape::kinked) {
      return loss_.proximal(free, y, gamma / stiffness);
    }
    // The loss's derivative rises, so the minimum lies within one gradient step.
    const double stepped = free - gamma * loss_.derivative(free, y) / stiffness;
    return root(std::min(free, stepped), std::max(free, stepped),
                [&](double f) { return gamma * loss_.derivative(f, y) + stiffness * (f - free); });
  }

  /// The least of value(f) + slope · f within ±bound.
  double least(std::size_t cell, double slope, double bound) const {
    const double gamma = gamma_at(cell);
    const double y = problem_.targets[cell];
    double f = 0;
    if (gamma > 0 && shape_ != Loss::Shape::squared) {
      f = root(-bound, bound, [&](double at) {
        return gamma * loss_.derivative(at, y) + 2 * ridge_ * at + slope;
      });
    } else if (gamma + ridge_ > 0) {
      f = std::clamp((gamma * y - slope / 2) / (gamma + ridge_), -bound, bound);
    } else {
      f = slope > 0 ? -bound : bound;
    }
    return value(cell, f) + slope * f;
  }

 private:
  double gamma_at(std::size_t cell) const {
    return covers_all_ || problem_.has_target(cell) ? problem_.gamma : 0;
  }

  /// Where a rising function crosses 0, or else the nearer end.
  template <class Rising>
  static double root(double low, double high, const Rising& rising) {
    for (int halving = 0; halving < 100 && high - low > 1e-15 * (1 + std::abs(low)); ++halving) {
      const double middle = (low + high) / 2;
      (rising(middle) < 0 ? low : high) = middle;
    }
    return (low + high) / 2;
  }

  const Problem& problem_;
  const Loss& loss_;
  Loss::Shape shape_;
  bool covers_all_;
  double ridge_;
};

}  // namespace hgl::primal_dual
