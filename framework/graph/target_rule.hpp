// From known labels and a prior's scores to the targets of a problem.
#pragma once

#include <hgl/method.hpp>
#include <hgl/problem.hpp>

namespace hgl {

struct TargetRule {
  bool centred = false;
  /// For a loss that takes only +1 and −1, which leaves nothing to centre.
  bool signs_only = false;

  /// What is subtracted from the known labels (column 0) and from the prior's scores (column 1).
  /// The means weight the rows by `null`, so that the targets have no part along that vector.
  arma::mat centres(const Targets& known, const Scores* prior, const arma::vec& null) const;
  /// Sets the problem's targets: the known cells, then the prior's scores where it has any, each
  /// less its label's centre.
  void apply(const Targets& known, const Scores* prior, const arma::mat& centres,
             Problem& problem) const;
};

}  // namespace hgl
