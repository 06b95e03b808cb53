#include "graph/csr_builder.hpp"

namespace hgl {

void merge_repeated_entries(CsrGraph& graph) {
  auto& starts = graph.m_forward.m_rowstart;
  auto& columns = graph.m_forward.m_column;
  auto& values = graph.m_forward.m_edge_properties;
  std::vector<std::pair<Index, double>> entries;
  std::size_t kept = 0;
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    entries.clear();
    for (std::size_t at = starts[row]; at < starts[row + 1]; ++at) {
      entries.emplace_back(columns[at], values[at]);
    }
    // Ordering by value too makes an entry and its mirror image sum to the same bits.
    std::sort(entries.begin(), entries.end());
    starts[row] = kept;
    for (const auto& [column, value] : entries) {
      if (kept > starts[row] && columns[kept - 1] == column) {
        values[kept - 1] += value;
      } else {
        columns[kept] = column;
        values[kept++] = value;
      }
    }
  }
  starts.back() = kept;
  columns.resize(kept);
  values.resize(kept);
}

}  // namespace hgl
