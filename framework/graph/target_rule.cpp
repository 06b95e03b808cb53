#include "graph/target_rule.hpp"

namespace hgl {
namespace {

/// Each label's weighted mean over its known cells.
arma::vec label_means(const Targets& known, const arma::vec& weights) {
  const arma::mat& labels = known.cells();
  arma::vec sums(labels.n_rows, arma::fill::zeros);
  arma::vec counts(labels.n_rows, arma::fill::zeros);
  // A row with no edges still counts a little, or a label known only there would have no mean.
  const double least = 1e-9 * weights.max();
  for (std::size_t row = 0; row < labels.n_cols; ++row) {
    const double weight = std::max(weights[row], least);
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      if (known.is_known(row * labels.n_rows + label)) {
        sums[label] += weight * labels.at(label, row);
        counts[label] += weight;
      }
    }
  }
  return sums / counts.replace(0, 1);
}

}  // namespace

arma::mat TargetRule::centres(const Targets& known, const Scores* prior,
                              const arma::vec& null) const {
  arma::mat found(known.cells().n_rows, 2, arma::fill::zeros);
  if (!centred || signs_only) {
    return found;
  }
  found.col(0) = label_means(known, null);
  // The prior gets its own means: with few labels it leans towards some of them on every row, and
  // smoothing would leave little but that lean.
  if (prior != nullptr) {
    found.col(1) = prior->values * null / arma::accu(null);
  }
  // Centring would erase a label with one known value. It gets ±2, the ends of the centred scale.
  for (std::size_t label = 0; label < found.n_rows && known.kind() != TargetKind::values; ++label) {
    if (const double value = found(label, 0); std::abs(value) == 1) {
      found.row(label) -= 2 * value;
    }
  }
  return found;
}

void TargetRule::apply(const Targets& known, const Scores* prior, const arma::mat& centres,
                       Problem& problem) const {
  const arma::mat& labels = known.cells();
  problem.targets.zeros(arma::size(labels));
  problem.mask.zeros(arma::size(labels));
  for (Index row = 0; row < labels.n_cols; ++row) {
    const bool has_prior = prior != nullptr && !std::ranges::binary_search(prior->unreached, row);
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      double& target = problem.targets.at(label, row);
      if (known.is_known(row * labels.n_rows + label)) {
        target = labels.at(label, row) - centres.at(label, 0);
      } else if (has_prior) {
        target = prior->values.at(label, row) - centres.at(label, 1);
      } else {
        continue;
      }
      if (signs_only && target != 0) {
        target = target > 0 ? 1 : -1;
      }
      // A prior's 0 has no sign, and so is no target for such a loss.
      problem.mask.at(label, row) = target != 0 || !signs_only ? 1 : 0;
    }
  }
}

}  // namespace hgl
