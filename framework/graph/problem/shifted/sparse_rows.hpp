// Sparse matrices as the solve's inner loops read them.
#pragma once

#include <hgl/context.hpp>
#include <span>
#include <vector>

#include "graph/laplacian/laplacian_parts.hpp"
#include "graph/problem/shifted/lanes.hpp"
#include "numerics/machine.hpp"

namespace hgl::shifted {

/// An order of a graph's nodes in which neighbours tend to lie close: the next node is always one
/// with the most edges to those before it, so a cluster is used up before another begins.
std::vector<Index> local_order(const CsrView& adjacency);

/// A sparse matrix whose row i is row order[i] of the original, and whose column place[j] is column
/// j there. An empty list leaves the rows, or the columns, as they are. Values are copied in single
/// precision only, so the original must outlive it. A matrix of zeros has no rows.
class ArrangedRows {
 public:
  ArrangedRows(const CsrView& original, std::span<const Index> order, std::span<const Index> place,
               const Context& context);

  std::size_t rows() const { return sources_.size(); }
  std::size_t entries() const { return starts_.back(); }

  /// Σ value × x[column] over one row, summed as Real.
  template <class Real, class Stored, std::size_t Count>
  Lanes<Real, Count> times(std::size_t row, const Lanes<Stored, Count>* x) const {
    const Real* values = nullptr;
    if constexpr (std::is_same_v<Real, float>) {
      values = &values_[starts_[row]];
    } else {
      prefetch(original_values_ + coming_source(row), 192);
      values = original_values_ + sources_[row];
    }
    const Index* columns = starts_[row] < first_copied_ ? original_columns_ + starts_[row]
                                                        : &columns_[starts_[row] - first_copied_];
    const std::size_t length = starts_[row + 1] - starts_[row];
    Lanes<Real, Count> sum{};
    for (std::size_t at = 0; at < length; ++at) {
      prefetch(x + columns[at + ahead], sizeof *x);
      sum = sum + values[at] * x[columns[at]].template as<Real>();
    }
    return sum;
  }

 private:
  /// Entries between asking for a vector and using it: enough to hide the wait for memory.
  static constexpr std::size_t ahead = 48;

  std::size_t coming_source(std::size_t row) const {
    return sources_[std::min(row + 8, rows() - 1)];
  }

  const double* original_values_;
  const Index* original_columns_;
  /// If nothing moves, only the last rows' columns are copied, as reading ahead needs room there.
  std::size_t first_copied_ = 0;
  /// For each row, where its entries start in the original.
  std::vector<std::size_t> sources_;
  std::vector<std::size_t> starts_;
  Buffer<Index> columns_;
  Buffer<float> values_;
};

}  // namespace hgl::shifted
