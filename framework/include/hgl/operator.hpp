// Linear operators that hide their storage, and the iterations on them.
#pragma once

#include <armadillo>
#include <hgl/context.hpp>

namespace hgl {

/// A symmetric positive semi-definite matrix. Immutable.
class HGL_API Operator {
 public:
  virtual ~Operator() = default;

  virtual std::size_t nodes() const = 0;
  /// x M, for x with one column a node: each row of x is one vector.
  virtual arma::mat apply(const arma::mat& x, const Context& context) const = 0;
  virtual arma::vec diagonal() const = 0;
  /// The nodes × nodes matrix, for small problems.
  virtual arma::mat to_dense() const {
    return arma::symmatu(apply(arma::eye(nodes(), nodes()), Context(0, 1)));
  }
  /// For the cache.
  virtual std::size_t bytes() const { return nodes() * sizeof(double); }
};

/// When an iteration ends.
struct Stop {
  double tolerance = 1e-6;
  std::size_t max_iterations = 1000;
};

/// How an iteration ended.
struct Convergence {
  bool converged = false;
  std::size_t iterations = 0;
  double residual = 0;
};

}  // namespace hgl
