#include "graph/target_rule.hpp"

#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/signs.hpp>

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
  const auto scaled = [&](double sign) {
    return indicators && !signs_only && known.kind() != TargetKind::values ? (sign + 1) / 2 : sign;
  };
  problem.targets.zeros(arma::size(labels));
  problem.mask.zeros(arma::size(labels));
  for (Index row = 0; row < labels.n_cols; ++row) {
    const bool has_prior = prior != nullptr && !std::ranges::binary_search(prior->unreached, row);
    for (std::size_t label = 0; label < labels.n_rows; ++label) {
      double& target = problem.targets.at(label, row);
      if (known.is_known(row * labels.n_rows + label)) {
        target = scaled(labels.at(label, row)) - centres.at(label, 0);
      } else if (has_prior) {
        target = scaled(prior->values.at(label, row)) - centres.at(label, 1);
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

FreeDirection::FreeDirection(const Assembly& assembly, std::size_t rows)
    : vector(rows, arma::fill::ones), gauge(rows, arma::fill::zeros) {
  std::size_t terms = 0;
  arma::vec lone_roots;
  for (const BuiltTerm& built : assembly.terms) {
    arma::vec roots(rows, arma::fill::zeros);
    for (std::size_t view = 0; built.term.axis == Axis::instances && view < built.unions.size();
         ++view) {
      const arma::vec own = degrees(rows, built.unions[view]);
      roots += arma::normalise(arma::sqrt(own));
      gauge += built.term.weight_in(view) * own;
    }
    if (!roots.is_zero()) {
      lone_roots =
          ++terms == 1 && built.term.laplacian == Normalization::normalized ? roots : arma::vec();
    }
  }
  if (!lone_roots.empty()) {
    vector = gauge = lone_roots;
  }
}

Sources::Sources(const Assembly& assembly, Problem& problem)
    : free_(assembly, problem.targets.n_cols) {
  for (const Laplacian& laplacian : problem.regularizer.instances) {
    if (has_negative_edges(laplacian)) {
      throw InputError(
          "`targets: sources` cannot balance over negative edges; use the spec signed");
    }
  }
  const Components components = connected_components(problem.regularizer.instances);
  component_ = components.of_node;
  arma::mat sums(problem.targets.n_rows, components.count, arma::fill::zeros);
  arma::mat counts = sums;
  // A row with no edges is a component of its own, whatever it weighs.
  free_.vector.replace(0, 1);
  for (std::size_t row = 0; row < component_.size(); ++row) {
    sums.col(component_[row]) += free_.vector[row] * problem.targets.col(row);
    counts.col(component_[row]) +=
        free_.vector[row] * arma::conv_to<arma::vec>::from(problem.mask.col(row));
  }
  const arma::vec overall =
      arma::sum(sums, 1) / arma::clamp(arma::sum(counts, 1), 1e-300, arma::datum::inf);
  const arma::mat means = sums / arma::clamp(counts, 1e-300, arma::datum::inf);
  offsets_ = (means.each_col() - overall) % arma::sign(counts);
  for (std::size_t row = 0; row < component_.size(); ++row) {
    problem.targets.col(row) -=
        means.col(component_[row]) % arma::conv_to<arma::vec>::from(problem.mask.col(row));
  }
  problem.targets.clean(1e-14);
}

void Sources::settle(arma::cube& scores) const {
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    arma::mat& own = scores.slice(view);
    arma::mat sums(arma::size(offsets_), arma::fill::zeros);
    arma::rowvec masses(offsets_.n_cols, arma::fill::zeros);
    for (std::size_t row = 0; row < component_.size(); ++row) {
      sums.col(component_[row]) += free_.gauge[row] * own.col(row);
      masses[component_[row]] += free_.gauge[row] * free_.vector[row];
    }
    sums.each_row() /= masses.replace(0, 1);
    for (std::size_t row = 0; row < component_.size(); ++row) {
      own.col(row) += offsets_.col(component_[row]) - free_.vector[row] * sums.col(component_[row]);
    }
  }
}

}  // namespace hgl
