// From known labels and a prior's scores to the targets of a problem.
#pragma once

#include <hgl/assembly.hpp>
#include <hgl/method.hpp>

namespace hgl {

struct TargetRule {
  bool centred = false;
  /// For a loss that takes only +1 and −1, which leaves nothing to centre.
  bool signs_only = false;
  /// Whether a negative label becomes 0, as in most papers.
  bool indicators = false;

  /// What is subtracted from the known labels (column 0) and from the prior's scores (column 1).
  /// The means weight the rows by `null`, so that the targets have no part along that vector.
  arma::mat centres(const Targets& known, const Scores* prior, const arma::vec& null) const;
  /// Sets the problem's targets: the known cells, then the prior's scores where it has any, each
  /// less its label's centre.
  void apply(const Targets& known, const Scores* prior, const arma::mat& centres,
             Problem& problem) const;
};

/// What the terms between rows leave almost free to grow.
struct FreeDirection {
  FreeDirection(const Assembly& assembly, std::size_t rows);

  /// The roots of the degrees under a lone normalized Laplacian, and else a constant.
  arma::vec vector;
  /// Weights under which a solution is centred along it: those roots, or else the degrees.
  arma::vec gauge;
};

/// A Poisson equation has a solution only if its sources cancel in each connected component, and
/// then it has many.
class Sources {
 public:
  /// Takes each component's mean off the problem's targets.
  Sources(const Assembly& assembly, Problem& problem);

  /// Picks the solution that is centred in each component, there adding by how much its mean
  /// differs from that of all targets. So a component with labels of one class gets that class.
  void settle(arma::cube& scores) const;

 private:
  FreeDirection free_;
  std::vector<Index> component_;
  /// labels × components.
  arma::mat offsets_;
};

}  // namespace hgl
