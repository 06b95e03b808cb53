// What is learned: labels, classes or values. This is the one place that knows what each means.
#pragma once

#include <armadillo>
#include <hgl/api.hpp>
#include <span>
#include <vector>

namespace hgl {

enum class TargetKind {
  labels,   ///< any number an instance: +1, −1, or 0 where unknown
  classes,  ///< the same cells, with one +1 an instance
  values,   ///< real numbers, and NaN where unknown
};

/// A matrix of targets × instances, read by its kind. The matrix must outlive it.
class HGL_API Targets {
 public:
  Targets(const arma::mat& cells, TargetKind kind) : cells_(cells), kind_(kind) {}

  TargetKind kind() const { return kind_; }
  const arma::mat& cells() const { return cells_; }

  /// What an unknown cell holds.
  double unknown() const { return kind_ == TargetKind::values ? arma::datum::nan : 0; }
  /// By the cell's index in cells().
  bool is_known(std::size_t cell) const {
    return kind_ == TargetKind::values ? !std::isnan(cells_[cell]) : cells_[cell] != 0;
  }
  /// 1 for each known cell.
  arma::uchar_mat mask() const;
  /// Whether the instance has a known cell, and all those that do.
  bool is_labelled(std::size_t instance) const;
  std::vector<Index> labelled() const;
  /// Whether some cells are known, all of them positive, as with a list of seed genes.
  bool has_only_positives() const;
  /// The cells, with all of these instances unknown.
  arma::mat without(std::span<const Index> instances) const;

  /// What a split balances, as labels: the cells themselves, or the fifths of the first value.
  arma::mat strata() const;
  /// For a spec that names none. Values have no decision, which is "".
  const char* default_decision() const;
  const char* default_metric() const { return kind_ == TargetKind::values ? "r2" : "f1"; }

 private:
  const arma::mat& cells_;
  TargetKind kind_;
};

}  // namespace hgl
