// The small end of a Laplacian's spectrum.
#pragma once

#include <optional>

#include "analysis/view_operator.hpp"

namespace hgl {

struct Eigenpairs {
  /// In rising order.
  arma::vec values;
  /// One a column, orthonormal.
  arma::mat vectors;
};

/// Removes from x its parts along the null space and along the orthonormal columns of `vectors`.
void deflate(arma::vec& x, const NullSpace& null, const arma::mat& vectors);

/// Up to `count` eigenpairs outside the null space, from the small end, in about `most_products`
/// products with the operator. Each has been checked by its residual, but the list may have holes:
/// pairs that did not converge, and copies of a repeated eigenvalue.
Eigenpairs some_small_eigenpairs(const ViewOperator& op, const NullSpace& null, std::size_t count,
                                 std::size_t most_products, const Context& context);

/// The `count` smallest outside the null space, repeated ones included; all, if there are fewer.
/// Nothing if the iteration does not converge.
std::optional<Eigenpairs> smallest_eigenpairs(const ViewOperator& op, const NullSpace& null,
                                              std::size_t count, const Context& context);

/// The same for the Laplacian of a union of edge sets, whose null space its components give.
std::optional<Eigenpairs> smallest_eigenpairs(std::size_t nodes,
                                              const std::vector<WeightedEdges>& parts,
                                              Normalization normalization, std::size_t count,
                                              const Context& context);

}  // namespace hgl
