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

  /// Σ value × x[column] over one row, summed as Real.
  template <class Real, class Stored>
  Lanes<Real> times(std::size_t row, const Lanes<Stored>* x) const {
    // Far enough ahead to hide the wait for memory.
    constexpr std::size_t ahead = 48;
    const std::size_t end = starts[row + 1];
    const Index* coming = columns + (end + ahead <= starts[rows] ? ahead : 0);
    Lanes<Real> sum{};
    for (std::size_t at = starts[row]; at < end; ++at) {
      prefetch(x + coming[at], sizeof *x);
      sum = sum + static_cast<Real>(values[at]) * x[columns[at]].template as<Real>();
    }
    return sum;
  }
};

/// An order of a graph's nodes in which neighbours tend to lie close: the next node is always one
/// with the most edges to those before it, so a cluster is used up before another begins.
std::vector<Index> local_order(const SparseRows& adjacency);

/// A copy of a matrix whose row i was row order[i], and whose column place[j] was column j. An
/// empty list leaves the rows, or the columns, as they are.
class ReorderedRows {
 public:
  ReorderedRows(const SparseRows& from, std::span<const Index> order, std::span<const Index> place,
                const Context& context);

  SparseRows rows() const {
    return {starts_.size() - 1, starts_.data(), columns_.data(), values_.data()};
  }

 private:
  std::vector<std::size_t> starts_;
  Buffer<Index> columns_;
  Buffer<double> values_;
};

}  // namespace hgl::shifted
