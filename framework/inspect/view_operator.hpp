// Laplacians of several views as one symmetric operator, and its null space.
#pragma once

#include <hgl/eigenpairs.hpp>
#include <vector>

namespace hgl {

/// diag(L_1, …, L_V) + coupling ⊗ I. Node i of view v is coordinate v × nodes + i.
class ViewOperator {
 public:
  explicit ViewOperator(const Laplacian& single);
  ViewOperator(std::vector<Laplacian> blocks, arma::mat coupling);

  std::size_t size() const { return blocks_.size() * blocks_.front().nodes(); }
  /// No eigenvalue is greater.
  double ceiling() const { return ceiling_; }
  /// Each row of x is one vector.
  arma::mat apply(const arma::mat& x, const Context& context) const;
  arma::mat to_dense() const;

  /// On each connected component, tries the constant vector and then each guess (the roots of the
  /// degrees, for a normalized Laplacian), and keeps the first that the operator sends to 0.
  NullSpace null_space(const std::vector<arma::vec>& guesses, const Context& context) const;

 private:
  std::vector<Laplacian> blocks_;
  arma::mat coupling_;
  double ceiling_ = 0;
};

}  // namespace hgl
