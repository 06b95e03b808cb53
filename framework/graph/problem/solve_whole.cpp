#include <hgl/conjugate_gradients.hpp>

#include "graph/problem/cells.hpp"
#include "numerics/machine.hpp"

namespace hgl {
namespace {

/// The Jacobi preconditioner. A cell with no diagonal has an empty row, and stays 0.
arma::cube inverse_diagonal(const LinearSystem& system) {
  const Regularizer& q = system.regularizer;
  arma::cube inverse(system.rhs.n_rows, system.rhs.n_cols, q.instances.size(), arma::fill::none);
  const arma::vec of_label = q.labels.diagonal();
  for (std::size_t view = 0; view < inverse.n_slices; ++view) {
    const arma::vec of_instance = q.instances[view].diagonal();
    const double of_view = q.views(view, view) + q.ridge + system.shift;
    const arma::mat* weights = system.weights.empty() ? nullptr : &slice_for(system.weights, view);
    for (std::size_t instance = 0; instance < inverse.n_cols; ++instance) {
      for (std::size_t label = 0; label < inverse.n_rows; ++label) {
        const double diagonal = of_instance[instance] + of_label[label] + of_view +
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
  x.zeros(arma::size(preconditioner));
  // The whole cube is one system, and so one row. These matrices only look at the cubes' memory.
  const auto as_row = [](const arma::cube& cube) {
    return arma::mat(const_cast<double*>(cube.memptr()), 1, cube.n_elem, false, true);
  };
  const auto whole_rhs = [&] {
    arma::mat rhs(1, x.n_elem, arma::fill::none);
    for (std::size_t view = 0; view < x.n_slices; ++view) {
      std::ranges::copy(slice_for(system.rhs, view), rhs.colptr(view * x.n_elem_slice));
    }
    return rhs;
  };
  // The iteration holds one image at a time, and fresh pages for each would cost more than the
  // sums.
  Buffer<double> work(x.n_elem);
  std::size_t products = 0;
  const auto apply = [&](const arma::mat& row) {
    context.progress("solving", ++products, 0);
    const arma::cube scores(const_cast<double*>(row.memptr()), x.n_rows, x.n_cols, x.n_slices,
                            false, true);
    arma::mat image(work.data(), 1, x.n_elem, false);
    apply_system(system, scores, image.memptr(), context);
    return image;
  };
  const auto precondition = [&](const arma::mat& row) {
    arma::mat image(work.data(), 1, x.n_elem, false);
    image = as_row(preconditioner) % row;
    return image;
  };
  arma::mat solution = as_row(x);
  const Convergence running =
      conjugate_gradients(apply, whole_rhs(), solution, stop, context, precondition);
  // The running residual drifts from the true one, which is what we report.
  const arma::mat rhs = whole_rhs();
  const double scale = arma::accu(arma::square(rhs));
  const double residual =
      scale == 0 ? 0 : std::sqrt(arma::accu(arma::square(rhs - apply(solution))) / scale);
  return {residual <= stop.tolerance, running.iterations, residual};
}

}  // namespace hgl
