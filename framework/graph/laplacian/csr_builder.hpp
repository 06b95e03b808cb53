// Building a CsrGraph from entries in any order.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "graph/laplacian/laplacian_parts.hpp"
#include "numerics/machine.hpp"

namespace hgl {

struct CsrEntry {
  Index row;
  Index column;
  double value;
};

/// The graph of entries that lie row after row, with repeats summed. It overwrites them.
CsrGraph merged_graph(CsrEntry* entries, const std::vector<std::size_t>& ends);

/// entries(emit) calls emit(row, column, value) for every entry. It runs twice, to count and to
/// fill, so that only each row needs sorting. Zeros are dropped and repeats summed.
template <class Entries>
CsrGraph build_csr(std::size_t rows, const Entries& entries) {
  std::vector<std::size_t> next(rows + 1);
  entries([&](std::size_t row, std::size_t, double value) { next[row + 1] += value != 0 ? 1 : 0; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  Buffer<CsrEntry> listed(next.back());
  next.pop_back();
  entries([&](std::size_t row, std::size_t column, double value) {
    if (value != 0) {
      listed[next[row]++] = {static_cast<Index>(row), static_cast<Index>(column), value};
    }
  });
  return merged_graph(listed.data(), next);
}

/// Calls visit(row, column, value) for every entry.
template <class Visit>
void for_each_entry(const CsrGraph& graph, Visit&& visit) {
  const CsrView csr(graph);
  for (std::size_t row = 0; row < csr.rows; ++row) {
    for (std::size_t at = csr.starts[row]; at < csr.starts[row + 1]; ++at) {
      visit(row, std::size_t{csr.columns[at]}, csr.values[at]);
    }
  }
}

}  // namespace hgl
