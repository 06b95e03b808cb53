// Conjugate gradients on all the systems of a batch at once, a lane each.
#pragma once

#include "graph/problem/shifted/system.hpp"
#include "numerics/iteration.hpp"

namespace hgl::shifted {

/// Batch is some Lanes. The vectors are kept from one run to the next.
template <class Batch>
class BatchIteration : private Iteration {
 public:
  /// With room for systems of this size().
  BatchIteration(std::size_t size, std::size_t max_hyperedges);

  /// Where the right-hand sides go before a run, which leaves the residuals there.
  Batch* residual() { return residual_.data(); }
  /// Defined after a run.
  const Batch* solution() const { return solution_.data(); }

  /// Iterates from 0, at least once, until Σ weights × ‖residual‖² over the lanes is at most
  /// `goal`. Returns the number of iterations.
  std::size_t run(const System& system, const arma::vec& shifts, const arma::vec& weights,
                  double goal, std::size_t max_iterations, const Context& context);
  /// Frees all but the solution and the residual, until the next run.
  void rest() {
    direction_ = {};
    work_ = {};
    edge_sums_ = {};
  }

 private:
  struct Sums;

  template <std::size_t KnownViews>
  Sums descend_block(const Batch* step, std::size_t begin, std::size_t end);
  Products descend(const arma::vec* steps, const Context& context) override;
  arma::vec curvatures(const Context& context) override;
  void advance(const arma::vec& steps, const arma::vec* turns, const Context& context) override;

  std::size_t size_;
  std::size_t max_hyperedges_;
  Buffer<Batch> solution_;
  Buffer<Batch> residual_;
  Buffer<Batch> direction_;
  /// The operator times the direction, and then the preconditioned residual.
  Buffer<Batch> work_;
  Buffer<Batch> edge_sums_;

  // The run in hand.
  const System* system_ = nullptr;
  Batch shifts_{};
  bool has_stepped_ = false;
};

extern template class BatchIteration<Lanes<float, 8>>;
extern template class BatchIteration<Lanes<float>>;
extern template class BatchIteration<Lanes<double>>;

}  // namespace hgl::shifted
