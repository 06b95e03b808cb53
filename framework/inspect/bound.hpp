// The generalisation bounds of Section 4 of the paper, for any list of terms.
#pragma once

#include "inspect/inspection.hpp"
#include "inspect/trace.hpp"

namespace hgl {

struct BoundOptions {
  /// λ in tr((Q + λI)⁻¹); Q itself is singular.
  double ridge = 1e-3;
  /// By default √(fᵀ(Q + λI)f) at the optimum.
  std::optional<double> radius = {};
  /// The error bound holds with probability 1 − δ.
  double delta = 0.05;
  /// The traces of larger operators (rows × views) are estimated.
  std::size_t max_exact_size = 3000;

  /// Throws InputError.
  void check() const;
};

/// One side of Eq. 14.
struct Complexity {
  Trace trace;
  /// Eq. 13.
  double rademacher = 0;
};

struct Bound {
  std::size_t rows = 0;
  std::size_t labels = 0;
  std::size_t views = 0;
  double ridge = 0;
  double radius = 0;
  double delta = 0;

  Complexity full;
  /// Without the view terms.
  Complexity beta_zero;
  /// Without the label terms too.
  Complexity alpha_beta_zero;

  /// The mean loss over the known cells.
  double empirical_loss = 0;
  /// The last term of Eq. 17.
  double confidence = 0;

  /// Eq. 17.
  double error_bound() const { return empirical_loss + full.rademacher + confidence; }
  bool vacuous() const { return error_bound() >= 1; }
  bool exact() const { return full.trace.exact && beta_zero.trace.exact; }
};

Bound compute_bound(const GraphModel& model, const BoundOptions& options, const Context& context);

}  // namespace hgl
