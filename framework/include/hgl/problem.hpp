// The problem that every instantiation becomes:  minimise  J(F) = ⟨F, Q F⟩ + γ · loss(F, Y).
//
// F is a labels × instances × views cube.
#pragma once

#include <armadillo>
#include <hgl/laplacian.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace hgl {

class Loss;
class Penalty;

/// Q: the terms, summed axis by axis.
struct HGL_API Regularizer {
  /// One a view.
  std::vector<Laplacian> instances;
  Laplacian labels = Laplacian();
  /// views × views.
  arma::mat views;
  /// Adds ridge × I.
  double ridge = 0;

  /// Up to this many labels, their terms are worked with as a dense matrix.
  static constexpr std::size_t max_dense_labels = 256;

  /// Q F.
  arma::cube apply(const arma::cube& scores, const Context& context) const;
};

/// A term on the instance axis that is not quadratic: weight × the penalty of each view's scores.
struct PenaltyTerm {
  std::shared_ptr<const Penalty> penalty;
  double weight = 1;
  /// For each view, what each node's score is multiplied by first, such as 1/√degree.
  std::vector<arma::vec> scales;
  /// One union of edge sets a view.
  std::vector<std::vector<WeightedEdges>> unions;
};

struct HGL_API Problem {
  Regularizer regularizer;
  /// Y, labels × instances: real numbers, 0 where there is no target.
  arma::mat targets;
  double gamma = 1;
  std::shared_ptr<const Loss> loss;
  /// labels × instances, 1 where a cell has a target, which may then be 0. The other cells of
  /// `targets` are 0. If it is empty, the cells that are not 0 have a target.
  arma::uchar_mat mask = {};
  /// Added to J. Only a solver that has Traits::takes_penalties meets any.
  std::vector<PenaltyTerm> penalties = {};

  /// By the cell's index in `targets`.
  bool has_target(std::size_t cell) const {
    return mask.empty() ? targets[cell] != 0 : mask[cell] != 0;
  }
  double objective(const arma::cube& scores, const Context& context) const;
  /// ‖∇J(F)‖ / ‖∇J(0)‖; for a loss with kinks, the relative duality gap.
  double residual(const arma::cube& scores, const Context& context) const;
};

/// (Q + shift · I + diag(weights)) F = rhs. A cube with one slice serves every view.
struct HGL_API LinearSystem {
  const Regularizer& regularizer;
  double shift = 0;
  /// Not negative; empty when all are 0.
  arma::cube weights;
  arma::cube rhs;

  arma::cube apply(const arma::cube& scores, const Context& context) const;
};

/// Solves many systems that differ only by a shift, by batched conjugate gradients. For each row i:
///
///     x(i, :, v) L_v + Σ_u views(v, u) x(i, :, u) + shifts(i) x(i, :, v) = rhs(i, :, v)
///
/// Shifts are positive, and rhs may have one slice for all views. The solve starts from 0 and stops
/// on ‖residual‖ / ‖rhs‖ over all rows together.
HGL_API Convergence solve_shifted(const std::vector<Laplacian>& instances, const arma::mat& views,
                                  const arma::vec& shifts, const arma::cube& rhs, arma::cube& x,
                                  const Stop& stop, const Context& context);

/// Solves any LinearSystem from x = 0 by preconditioned conjugate gradients on the whole operator.
HGL_API Convergence solve_whole(const LinearSystem& system, arma::cube& x, const Stop& stop,
                                const Context& context);

}  // namespace hgl
