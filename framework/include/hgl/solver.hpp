// Losses, and the solvers that minimise a Problem.
#pragma once

#include <hgl/component.hpp>
#include <hgl/problem.hpp>

namespace hgl {

/// A convex function of one cell's score f and target y.
class HGL_API Loss : public Component {
 public:
  static constexpr Kind kind = Kind::loss;

  enum class Shape {
    squared,  ///< exactly (f − y)², so one linear system gives the minimum
    smooth,   ///< needs curvature()
    kinked,   ///< needs proximal(), slopes() and conjugate()
    exact,    ///< 0 at f = y and infinite elsewhere: a constraint
    linear,   ///< exactly −2 f y: the targets are sources
  };

  virtual Shape shape() const = 0;
  virtual double value(double f, double y) const = 0;
  /// The derivative in f; at a kink, any subgradient.
  virtual double derivative(double f, double y) const = 0;
  virtual double curvature(double f, double y) const;

  /// The f that minimises step × value(f, y) + (f − v)² / 2.
  virtual double proximal(double v, double y, double step) const;
  /// The least and the greatest derivative over all f.
  virtual std::pair<double, double> slopes(double y) const;
  /// The greatest slope × f − value(f, y) over all f, for a slope within slopes(y).
  virtual double conjugate(double slope, double y) const;
};

struct Solution {
  /// labels × instances × views.
  arma::cube scores;
  Convergence convergence;
};

/// The framework adds the parameters `tolerance` and `max_iterations`, and passes them as `stop`.
class HGL_API Solver : public Component {
 public:
  static constexpr Kind kind = Kind::solver;

  /// A spec that pairs a solver with a loss that it cannot handle is refused when it is checked.
  virtual bool handles(const Loss& loss) const { return loss.shape() == Loss::Shape::squared; }
  virtual Solution solve(const Problem& problem, const Stop& stop,
                         const Context& context) const = 0;
  /// It meets only the targets of a Problem.
  bool uses_labels() const final { return false; }
};

/// A solver of linear systems. It handles every loss, as the framework puts Newton steps (for a
/// smooth loss) or augmented Lagrangian steps (for a kinked one) around it.
class HGL_API LinearSolver : public Solver {
 public:
  bool handles(const Loss& /*loss*/) const override { return true; }
  Solution solve(const Problem& problem, const Stop& stop, const Context& context) const final;

  /// Sets x, starting from 0, and stops on ‖residual‖ / ‖rhs‖. The rhs is never all zero.
  virtual Convergence solve_linear(const LinearSystem& system, arma::cube& x, const Stop& stop,
                                   const Context& context) const = 0;
};

}  // namespace hgl
