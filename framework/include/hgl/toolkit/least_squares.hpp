// Least squares for many labels with one factorisation, each label on its own known cells. No
// result depends on the thread count.
#pragma once

#include <hgl/conjugate_gradients.hpp>

namespace hgl {

/// Adds sign × AᵀA to the upper triangle of the square of `sum` that starts at (first, first).
HGL_API void add_cross_product(arma::mat& sum, arma::uword first, const arma::mat& a, double sign,
                               const Context& context);
/// A factor for solve_factored(), from the upper triangle of a positive definite matrix.
HGL_API arma::mat cholesky(arma::mat a, const Context& context);
/// b A⁻¹, for the result of cholesky(A).
HGL_API arma::mat solve_factored(const arma::mat& factor, arma::mat b, const Context& context);
/// Solves apply(x) = rhs by conjugate gradients, and warns if they stop short.
HGL_API arma::mat solve_rows(const RowOperator& apply, arma::mat rhs, const Context& context);

/// Each row's mean over the cells where `known` is not 0; −1 if there are none.
HGL_API arma::vec known_means(const arma::mat& values, const arma::mat& known);
/// The values less those means where `known` is not 0, and 0 elsewhere.
HGL_API arma::mat centre_known(arma::mat values, const arma::mat& known);
/// The centred labels, with each unknown cell set to the value at which its residual is 0. Such a
/// cell has no pull on the fit, so fitting all cells then equals fitting the known ones alone.
/// `residuals` maps targets to what the regression leaves of them.
HGL_API arma::mat complete_targets(const arma::mat& labels, const arma::mat& known,
                                   const RowOperator& residuals, const Context& context);

}  // namespace hgl
