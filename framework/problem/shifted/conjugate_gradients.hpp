// Preconditioned conjugate gradients on the sixteen systems of a batch at once.
#pragma once

#include "problem/shifted/system.hpp"

namespace hgl::shifted {

/// Real is float or double. The vectors are kept from one run to the next.
template <class Real>
class ConjugateGradients {
 public:
  explicit ConjugateGradients(const System& system);

  /// Where the right-hand sides go before a run, which overwrites them.
  Lanes<Real>* residual() { return residual_.data(); }
  /// Defined after a run of at least one iteration.
  const Lanes<Real>* solution() const { return solution_.data(); }

  /// Iterates from 0, at least once, until Σ weights × ‖residual‖² over the lanes is at most
  /// `goal`. Returns the number of iterations.
  std::size_t run(const Lanes<double>& shifts, const Lanes<double>& weights, double goal,
                  std::size_t max_iterations, const Context& context);

 private:
  struct Products;

  template <std::size_t KnownViews>
  Products descend_block(const Lanes<Real>& shifts, const Lanes<Real>* step, std::size_t begin,
                         std::size_t end);
  Products descend(const Lanes<Real>& shifts, const Lanes<Real>* step, const Context& context);
  void advance(const Lanes<Real>& step, const Lanes<Real>* turn, bool first,
               const Context& context);

  const System& system_;
  Buffer<Lanes<Real>> solution_;
  Buffer<Lanes<Real>> residual_;
  Buffer<Lanes<Real>> direction_;
  /// The operator times the direction, and then the preconditioned residual.
  Buffer<Lanes<Real>> work_;
  Buffer<Lanes<Real>> edge_sums_;
};

extern template class ConjugateGradients<float>;
extern template class ConjugateGradients<double>;

}  // namespace hgl::shifted
