#include "graph/problem/shifted/sparse_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hgl::shifted {

std::vector<Index> local_order(const CsrView& adjacency) {
  constexpr std::uint8_t max_links = 15;
  constexpr std::uint8_t placed = 255;
  // Nodes wait by their number of links to placed nodes. An entry is stale once that has grown.
  std::array<std::vector<Index>, max_links + 1> waiting;
  std::vector<std::uint8_t> links(adjacency.rows);
  std::vector<Index> order;
  order.reserve(adjacency.rows);
  std::size_t top = 0;
  Index unlinked = 0;
  const auto place_next = [&] {
    Index node = 0;
    do {
      while (top > 0 && waiting[top].empty()) {
        --top;
      }
      if (top == 0) {
        node = unlinked++;
      } else {
        node = waiting[top].back();
        waiting[top].pop_back();
      }
    } while (links[node] != top);
    links[node] = placed;
    order.push_back(node);
  };
  // Nodes are placed a handful at a time, so that their rows are fetched together.
  constexpr std::size_t handful = 16;
  for (std::size_t done = 0; done < adjacency.rows;) {
    do {
      place_next();
    } while (top > 0 && order.size() < std::min(done + handful, adjacency.rows) &&
             !waiting[top].empty());
    for (std::size_t at = done; at < order.size(); ++at) {
      prefetch(adjacency.columns + adjacency.starts[order[at]], 128);
    }
    for (; done < order.size(); ++done) {
      const std::size_t end = adjacency.starts[order[done] + 1];
      for (std::size_t at = adjacency.starts[order[done]]; at < end; ++at) {
        const Index other = adjacency.columns[at];
        if (links[other] < max_links) {
          waiting[++links[other]].push_back(other);
          top = std::max<std::size_t>(top, links[other]);
        }
      }
    }
  }
  return order;
}

ArrangedRows::ArrangedRows(const CsrView& original, std::span<const Index> order,
                           std::span<const Index> place, const Context& context)
    : original_values_(original.values),
      original_columns_(original.columns),
      sources_(original.entries() == 0 ? 0 : original.rows),
      starts_(rows() + 1),
      values_(original.entries()) {
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::size_t source = order.empty() ? row : order[row];
    sources_[row] = original.starts[source];
    starts_[row + 1] = starts_[row] + (original.starts[source + 1] - sources_[row]);
  }
  if (place.empty() && std::ranges::is_sorted(order) && entries() > ahead) {
    first_copied_ = *(std::ranges::upper_bound(starts_, entries() - ahead) - 1);
  }
  columns_ = Buffer<Index>(entries() - first_copied_ + ahead);
  std::fill_n(&columns_[entries() - first_copied_], ahead, 0);
  context.parallel_blocks(rows(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      prefetch(original.columns + coming_source(row), 128);
      prefetch(original.values + coming_source(row), 192);
      std::size_t at = sources_[row];
      for (std::size_t to = starts_[row]; to < starts_[row + 1]; ++to, ++at) {
        if (to >= first_copied_) {
          columns_[to - first_copied_] =
              place.empty() ? original.columns[at] : place[original.columns[at]];
        }
        // What single precision cannot feel is left out, as subnormal numbers are slow.
        values_[to] =
            std::abs(original.values[at]) > 1e-20 ? static_cast<float>(original.values[at]) : 0;
      }
    }
  });
}

}  // namespace hgl::shifted
