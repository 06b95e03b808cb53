// Conjugate gradients for any operator that can be applied.
#pragma once

#include <functional>
#include <hgl/operator.hpp>

namespace hgl {

/// A linear map that acts on each row of a matrix on its own, perhaps differently on each.
using RowOperator = std::function<arma::mat(const arma::mat&)>;

/// Solves apply(x) = rhs, where each row is a symmetric positive semi-definite system of its own.
/// It starts from x, or from 0 if x is empty, and stops on ‖residual‖ / ‖rhs‖ over all rows
/// together. `precondition`, if given, is near the inverse of `apply`.
HGL_API Convergence conjugate_gradients(const RowOperator& apply, arma::mat rhs, arma::mat& x,
                                        const Stop& stop, const Context& context,
                                        const RowOperator& precondition = {});

}  // namespace hgl
