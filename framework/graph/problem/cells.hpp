// Small helpers over the cells of a score cube.
#pragma once

#include <hgl/solver.hpp>

namespace hgl {

/// From this weight on, a cell of a LinearSystem is held where it is.
inline constexpr double pinning_weight = 1e16;

inline double inner(const arma::cube& a, const arma::cube& b) { return arma::accu(a % b); }

inline double length(const arma::cube& x) { return std::sqrt(inner(x, x)); }

/// A view's slice of a cube that may have one slice for all views.
inline const arma::mat& slice_for(const arma::cube& x, std::size_t view) {
  return x.slice(x.n_slices == 1 ? 0 : view);
}

inline arma::cube zero_scores(const Problem& problem) {
  return {problem.targets.n_rows, problem.targets.n_cols, problem.regularizer.instances.size(),
          arma::fill::zeros};
}

/// Calls visit(cell, target) for each cell that the loss counts, with its index in the cube.
template <class Visit>
void for_each_covered(const Problem& problem, Visit&& visit) {
  const bool covers_all = problem.loss->traits().covers_unknown;
  std::size_t cell = 0;
  for (std::size_t view = 0; view < problem.regularizer.instances.size(); ++view) {
    for (std::size_t at = 0; at < problem.targets.n_elem; ++at, ++cell) {
      if (covers_all || problem.has_target(at)) {
        visit(cell, problem.targets[at]);
      }
    }
  }
}

/// LinearSystem::apply(), into memory of the size of the scores.
void apply_system(const LinearSystem& system, const arma::cube& scores, double* product,
                  const Context& context);

/// ‖∇J(0)‖, the scale of the residual.
inline double gradient_at_zero(const Problem& problem) {
  double squares = 0;
  for_each_covered(problem, [&](std::size_t, double y) {
    const double slope = problem.loss->derivative(0, y);
    squares += slope * slope;
  });
  return problem.gamma * std::sqrt(squares);
}

}  // namespace hgl
