#include "graph/laplacian/csr_builder.hpp"

#include <boost/iterator/transform_iterator.hpp>

namespace hgl {

CsrGraph merged_graph(CsrEntry* entries, const std::vector<std::size_t>& ends) {
  CsrEntry* kept = entries;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    // Ordering by value too makes an entry and its mirror image sum to the same bits.
    std::sort(entries + start, entries + end, [](const CsrEntry& a, const CsrEntry& b) {
      return std::pair(a.column, a.value) < std::pair(b.column, b.value);
    });
    for (const CsrEntry* first = kept; start < end; ++start) {
      if (kept > first && kept[-1].column == entries[start].column) {
        kept[-1].value += entries[start].value;
      } else {
        *kept++ = entries[start];
      }
    }
  }
  const auto arc = [](const CsrEntry& entry) { return std::pair(entry.row, entry.column); };
  const auto value = [](const CsrEntry& entry) { return entry.value; };
  return {boost::edges_are_sorted,
          boost::make_transform_iterator(entries, arc),
          boost::make_transform_iterator(kept, arc),
          boost::make_transform_iterator(entries, value),
          static_cast<Index>(ends.size()),
          static_cast<std::size_t>(kept - entries)};
}

}  // namespace hgl
