// The small end of a Laplacian's spectrum. Nothing of size nodes × nodes is formed beyond a few
// hundred nodes.
#pragma once

#include <armadillo>
#include <hgl/laplacian.hpp>
#include <optional>
#include <vector>

namespace hgl {

struct Eigenpairs {
  /// In rising order.
  arma::vec values;
  /// One a column, orthonormal.
  arma::mat vectors;
};

/// The `count` smallest eigenpairs of the Laplacian of a union of edge sets, beyond the zero that
/// each component gives. Repeated eigenvalues are included, and there are fewer if the graph has
/// no more. Nothing if the iteration does not converge.
HGL_API std::optional<Eigenpairs> smallest_eigenpairs(std::size_t nodes,
                                                      const std::vector<WeightedEdges>& parts,
                                                      Normalization normalization,
                                                      std::size_t count, const Context& context);

/// Unit vectors with disjoint supports, so that any number of them fit in one array.
struct HGL_API NullSpace {
  /// For each coordinate, the group whose vector may be non-zero there, and the value.
  std::vector<Index> group;
  arma::vec entries;
  std::size_t groups = 0;
  /// The groups that have a vector.
  std::size_t dimension = 0;

  /// Removes from x its parts along these vectors and along the orthonormal columns of `others`.
  void deflate(arma::vec& x, const arma::mat& others) const;
};

/// An operator, and what is known of its spectrum.
struct Eigenproblem {
  std::shared_ptr<const Operator> matrix;
  /// No eigenvalue is greater.
  double ceiling = 0;
  /// What is known of its null space. It has an entry for every coordinate.
  NullSpace null;
};

/// The Laplacian of a union of edge sets, with the null space that its components give.
HGL_API Eigenproblem laplacian_eigenproblem(std::size_t nodes,
                                            const std::vector<WeightedEdges>& parts,
                                            Normalization normalization);

struct EigenEffort {
  /// Of a pair's residual, relative to the ceiling.
  double tolerance = 1e-9;
  /// About the most products with the operator in one search; by default, fewer if it is large.
  std::optional<std::size_t> products = {};
  /// Whether to search again for copies of repeated eigenvalues, which one search can miss.
  bool find_copies = true;
};

/// Up to `count` eigenpairs outside the null space, from the small end. Each has been checked by
/// its residual; those that did not converge are left out.
HGL_API Eigenpairs smallest_eigenpairs(const Eigenproblem& op, std::size_t count,
                                       const EigenEffort& effort, const Context& context);

}  // namespace hgl
