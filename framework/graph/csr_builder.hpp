// Building a CsrGraph from entries in any order.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "graph/laplacian_parts.hpp"
#include "graph/search/machine.hpp"

namespace hgl {

/// Sorts each row by column and sums repeated entries, in place.
void merge_repeated_entries(CsrGraph& graph);

/// Entries land all over these arrays, which on small pages would miss the TLB each time.
template <class Item>
void resize_on_huge_pages(std::vector<Item>& items, std::size_t count) {
  items.reserve(count);
  prefer_huge_pages(items.data(), count * sizeof(Item));
  items.resize(count);
}

/// entries(emit) calls emit(row, column, value) for every entry. It runs twice, to count and to
/// fill, so that no list of triples is ever stored. Zeros are dropped and repeats summed.
template <class Entries>
CsrGraph build_csr(std::size_t rows, const Entries& entries) {
  CsrGraph graph;
  auto& starts = graph.m_forward.m_rowstart;
  auto& columns = graph.m_forward.m_column;
  auto& values = graph.m_forward.m_edge_properties;
  starts.assign(rows + 1, 0);
  entries(
      [&](std::size_t row, std::size_t, double value) { starts[row + 1] += value != 0 ? 1 : 0; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  resize_on_huge_pages(columns, starts.back());
  resize_on_huge_pages(values, starts.back());
  std::vector<std::size_t> next(starts);
  entries([&](std::size_t row, std::size_t column, double value) {
    if (value != 0) {
      columns[next[row]] = static_cast<Index>(column);
      values[next[row]++] = value;
    }
  });
  merge_repeated_entries(graph);
  return graph;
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
