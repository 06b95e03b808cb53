// Traces of the inverses of a shifted operator.
#pragma once

#include "inspect/view_operator.hpp"

namespace hgl {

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
