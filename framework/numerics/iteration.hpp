// The recurrence of preconditioned conjugate gradients, for many systems at once.
#pragma once

#include <armadillo>
#include <hgl/context.hpp>

namespace hgl {

/// A subclass keeps the vectors, in the layout and precision that suit it. Each arma::vec here has
/// one number a system.
class Iteration {
 public:
  /// The residual's inner products with itself, and with its preconditioned form.
  struct Products {
    arma::vec plain;
    arma::vec preconditioned;
  };
  struct End {
    std::size_t iterations;
    /// Σ weights × ‖residual‖².
    double left;
  };

  virtual ~Iteration() = default;

  /// Iterates, at least once, until what is left is at most `goal`.
  End iterate(const arma::vec& weights, double goal, std::size_t max_iterations,
              const Context& context);

 private:
  /// Takes the step, if any, in the residual, and preconditions it. With none, that is also the
  /// first direction.
  virtual Products descend(const arma::vec* steps, const Context& context) = 0;
  /// Applies the operator to the direction, and returns the inner products of the two.
  virtual arma::vec curvatures(const Context& context) = 0;
  /// Takes the step in the solution, and turns to the next direction if there is one.
  virtual void advance(const arma::vec& steps, const arma::vec* turns, const Context& context) = 0;
};

}  // namespace hgl
