#include <hgl/conjugate_gradients.hpp>

#include "graph/laplacian/laplacian_parts.hpp"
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

/// Each view's Laplacian with the rest of the diagonal, if that is the same for all labels and
/// nothing joins them. The quicker batched iteration then takes the system.
std::optional<std::vector<Laplacian>> with_row_weights(const LinearSystem& system) {
  const Regularizer& q = system.regularizer;
  const std::size_t labels = system.rhs.n_rows;
  if (labels < 4 || q.instances.size() > 1 || !are_plain(q.instances) ||
      !q.labels.diagonal().is_zero()) {
    return std::nullopt;
  }
  arma::vec added(system.rhs.n_cols, arma::fill::value(q.ridge + system.shift));
  for (std::size_t row = 0; row < added.n_elem && !system.weights.empty(); ++row) {
    const std::span weights(system.weights.slice_colptr(0, row), labels);
    if (std::ranges::count(weights, weights[0]) != std::ssize(weights)) {
      return std::nullopt;
    }
    added[row] += weights[0];
  }
  // A row with nothing on its diagonal must stay 0, and not divide by it.
  added(arma::find(added + q.instances[0].diagonal() < std::numeric_limits<float>::min())).ones();
  return std::vector{
      q.instances[0] +
      Laplacian(arma::sp_mat(arma::repmat(arma::regspace<arma::urowvec>(0, added.n_elem - 1), 2, 1),
                             added))};
}

}  // namespace

Convergence solve_whole(const LinearSystem& system, arma::cube& x, const Stop& stop,
                        const Context& context) {
  if (const auto folded = with_row_weights(system)) {
    return solve_shifted(*folded, system.regularizer.views, arma::zeros(system.rhs.n_rows),
                         system.rhs, x, stop, context);
  }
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
