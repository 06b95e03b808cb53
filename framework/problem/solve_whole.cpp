#include "problem/cells.hpp"

namespace hgl {
namespace {

/// The Jacobi preconditioner. A cell with no diagonal has an empty row, and stays 0.
arma::cube inverse_diagonal(const LinearSystem& system) {
  const Regularizer& q = system.regularizer;
  arma::cube inverse(system.rhs.n_rows, system.rhs.n_cols, q.instances.size(), arma::fill::none);
  for (std::size_t view = 0; view < inverse.n_slices; ++view) {
    const arma::vec of_instance = q.instances[view].diagonal();
    const double of_view = q.views(view, view) + q.ridge + system.shift;
    const arma::mat* weights = system.weights.empty() ? nullptr : &slice_for(system.weights, view);
    for (std::size_t instance = 0; instance < inverse.n_cols; ++instance) {
      for (std::size_t label = 0; label < inverse.n_rows; ++label) {
        const double diagonal = of_instance[instance] + q.labels.at(label, label) + of_view +
                                (weights == nullptr ? 0 : weights->at(label, instance));
        inverse.at(label, instance, view) = std::isnormal(diagonal) ? 1 / diagonal : 0;
      }
    }
  }
  return inverse;
}

}  // namespace

Convergence solve_whole(const LinearSystem& system, arma::cube& x, const Stop& stop,
                        const Context& context) {
  const arma::cube preconditioner = inverse_diagonal(system);
  arma::cube rhs(arma::size(preconditioner), arma::fill::none);
  for (std::size_t view = 0; view < rhs.n_slices; ++view) {
    rhs.slice(view) = slice_for(system.rhs, view);
  }
  x.zeros(arma::size(rhs));
  const double scale = length(rhs);
  if (scale == 0) {
    return {true};
  }
  arma::cube residual = rhs;
  arma::cube direction = preconditioner % residual;
  double agreement = inner(residual, direction);
  std::size_t iterations = 0;
  while (iterations < stop.max_iterations && length(residual) > stop.tolerance * scale) {
    const arma::cube image = system.apply(direction, context);
    const double curvature = inner(direction, image);
    if (!(curvature > 0)) {
      break;
    }
    x += (agreement / curvature) * direction;
    residual -= (agreement / curvature) * image;
    const arma::cube preconditioned = preconditioner % residual;
    const double previous = std::exchange(agreement, inner(residual, preconditioned));
    direction = preconditioned + (agreement / previous) * direction;
    context.progress("solving", ++iterations, 0);
  }
  // The running residual drifts from the true one, which is what we report.
  residual = rhs - system.apply(x, context);
  const double relative = length(residual) / scale;
  return {relative <= stop.tolerance, iterations, relative};
}

}  // namespace hgl
