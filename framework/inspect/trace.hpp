// Traces of the inverses of a shifted operator.
#pragma once

#include <hgl/eigenpairs.hpp>
#include <vector>

namespace hgl {

/// diag(L_1, …, L_V) + coupling ⊗ I. Node i of view v is coordinate v × nodes + i.
class ViewOperator : public Operator {
 public:
  explicit ViewOperator(const Laplacian& single);
  ViewOperator(std::vector<Laplacian> blocks, arma::mat coupling);

  std::size_t nodes() const override { return blocks_.size() * blocks_.front().nodes(); }
  /// No eigenvalue is greater.
  double ceiling() const;
  arma::mat apply(const arma::mat& x, const Context& context) const override;
  arma::vec diagonal() const override { return diagonal_; }

  /// On each connected component, tries the constant vector and then each guess (the roots of the
  /// degrees, for a normalized Laplacian), and keeps the first that the operator sends to 0.
  NullSpace null_space(const std::vector<arma::vec>& guesses, const Context& context) const;

 private:
  std::vector<Laplacian> blocks_;
  arma::mat coupling_;
  arma::vec diagonal_;
};

struct Trace {
  double value = 0;
  /// The half-width of a 95% confidence interval.
  double error = 0;
  bool exact = true;
};

/// The sum of two traces that were estimated independently.
Trace operator+(const Trace& a, const Trace& b);

/// For each list of positive shifts, Σ_s tr((M + sI)⁻¹), from all the eigenvalues of M.
std::vector<Trace> exact_traces(const ViewOperator& op, const std::vector<arma::vec>& shifts);

/// The same without a dense matrix. The null space and the smallest eigenvalues, which would
/// dominate the variance, are counted exactly; random probes and Lanczos quadrature give the rest.
/// Different streams give independent estimates.
std::vector<Trace> estimate_traces(const ViewOperator& op, const NullSpace& null,
                                   const std::vector<arma::vec>& shifts, std::uint64_t stream,
                                   const Context& context);

}  // namespace hgl
