// Sparse matrices as the solve's inner loops read them.
#pragma once

#include <hgl/context.hpp>
#include <span>
#include <vector>

#include "graph/search/machine.hpp"
#include "problem/shifted/lanes.hpp"

namespace hgl::shifted {

/// Compressed sparse rows that belong to someone else. A matrix of zeros has no rows.
struct SparseRows {
  std::size_t rows = 0;
  const std::size_t* starts = nullptr;
  const Index* columns = nullptr;
  const double* values = nullptr;

  std::size_t entries() const { return rows == 0 ? 0 : starts[rows]; }
};

/// An order of a graph's nodes in which neighbours tend to lie close: the next node is always one
/// with the most edges to those before it, so a cluster is used up before another begins.
std::vector<Index> local_order(const SparseRows& adjacency);

/// A sparse matrix whose row i is row order[i] of the original, and whose column place[j] is column
/// j there. An empty list leaves the rows, or the columns, as they are. Values are copied in single
/// precision only, so the original and the order must outlive it.
class ArrangedRows {
 public:
  ArrangedRows(const SparseRows& original, std::span<const Index> order,
               std::span<const Index> place, const Context& context);

  std::size_t rows() const { return original_.rows; }
  std::size_t entries() const { return starts_.back(); }

  /// Σ value × x[column] over one row, summed as Real.
  template <class Real, class Stored>
  Lanes<Real> times(std::size_t row, const Lanes<Stored>* x) const {
    const Real* values = nullptr;
    if constexpr (std::is_same_v<Real, float>) {
      values = &values_[starts_[row]];
    } else {
      prefetch_original(row);
      values = original_.values + original_.starts[source(row)];
    }
    const Index* columns = &columns_[starts_[row]];
    const std::size_t length = starts_[row + 1] - starts_[row];
    Lanes<Real> sum{};
    for (std::size_t at = 0; at < length; ++at) {
      prefetch(x + columns[at + ahead], sizeof *x);
      sum = sum + values[at] * x[columns[at]].template as<Real>();
    }
    return sum;
  }

 private:
  /// Entries between asking for a vector and using it: enough to hide the wait for memory.
  static constexpr std::size_t ahead = 48;

  std::size_t source(std::size_t row) const { return order_.empty() ? row : order_[row]; }

  /// Returns where the entries of a coming row start in the original.
  std::size_t prefetch_original(std::size_t row) const {
    __builtin_prefetch(original_.starts + source(std::min(row + 16, rows() - 1)));
    const std::size_t coming = original_.starts[source(std::min(row + 8, rows() - 1))];
    prefetch(original_.values + coming, 192);
    return coming;
  }

  SparseRows original_;
  std::span<const Index> order_;
  std::vector<std::size_t> starts_;
  Buffer<Index> columns_;
  Buffer<float> values_;
};

}  // namespace hgl::shifted
