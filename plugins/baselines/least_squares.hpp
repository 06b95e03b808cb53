// What `ridge` and `kernel_ridge` share: fitting each label on its own known cells, while all
// labels use one factorisation.
#pragma once

#include <functional>
#include <utility>

#include "cholesky.hpp"
#include "training.hpp"

namespace hgl::baselines {

/// A linear map that acts on each row of a matrix on its own.
using RowOperator = std::function<arma::mat(const arma::mat&)>;

/// Solves apply(x) = rhs for every row at once, by conjugate gradients. The operator is symmetric
/// and positive semi-definite.
inline arma::mat solve_rows(const RowOperator& apply, arma::mat rhs, const Context& context) {
  constexpr Stop stop{1e-6, 500};
  const auto dots = [](const arma::mat& a, const arma::mat& b) -> arma::vec {
    return arma::sum(a % b, 1);
  };
  const auto scaled = [](arma::mat rows, const arma::vec& top, const arma::vec& bottom) {
    arma::vec ratios(top.n_elem);
    for (arma::uword row = 0; row < top.n_elem; ++row) {
      ratios[row] = bottom[row] > 0 ? top[row] / bottom[row] : 0;
    }
    rows.each_col() %= ratios;
    return rows;
  };
  arma::mat x(arma::size(rhs), arma::fill::zeros);
  arma::mat direction = rhs;
  arma::vec squares = dots(rhs, rhs);
  const double goal = stop.tolerance * stop.tolerance * arma::accu(squares);
  for (std::size_t step = 0; arma::accu(squares) > goal; ++step) {
    context.check_cancelled();
    if (step == stop.max_iterations) {
      context.warn("a ridge regression did not converge; raise `ridge`, or scale the features");
      break;
    }
    const arma::mat image = apply(direction);
    const arma::vec curvatures = dots(direction, image);
    x += scaled(direction, squares, curvatures);
    rhs -= scaled(image, squares, curvatures);
    const arma::vec previous = std::exchange(squares, dots(rhs, rhs));
    direction = rhs + scaled(std::move(direction), squares, previous);
  }
  return x;
}

/// Each row's mean over the cells where `labels` is known; −1 if there are none.
inline arma::vec known_means(const arma::mat& values, const arma::mat& labels) {
  const arma::vec counts = arma::sum(arma::abs(labels), 1);
  arma::vec means = arma::sum(values % arma::abs(labels), 1);
  for (arma::uword label = 0; label < means.n_elem; ++label) {
    means[label] = counts[label] > 0 ? means[label] / counts[label] : -1;
  }
  return means;
}

/// The values less those means where `labels` is known, and 0 elsewhere.
inline arma::mat centre_known(arma::mat values, const arma::mat& labels) {
  values.each_col() -= known_means(values, labels);
  return values % arma::abs(labels);
}

/// The centred labels, with each unknown cell set to the value at which its residual is 0. Such a
/// cell has no pull on the fit, so fitting all cells then equals fitting the known ones alone.
/// `residuals` maps targets to what the regression leaves of them.
inline arma::mat complete_targets(const arma::mat& labels, const RowOperator& residuals,
                                  const Context& context) {
  arma::mat targets = centre_known(labels, labels);
  const arma::mat unknown = 1 - arma::abs(labels);
  const arma::uvec partial = arma::find(arma::sum(unknown, 1));
  if (!partial.is_empty()) {
    const arma::mat open = unknown.rows(partial);
    const auto at_open_cells = [&](const arma::mat& x) -> arma::mat { return residuals(x) % open; };
    targets.rows(partial) -=
        solve_rows(at_open_cells, at_open_cells(targets.rows(partial)), context);
  }
  return targets;
}

}  // namespace hgl::baselines
