#include "numerics/neighbours/shortlists.hpp"

#include <limits>

#include "numerics/neighbours/panel.hpp"

namespace hgl::search {

Shortlists::Shortlists(std::size_t points, std::size_t length)
    : length_(length),
      entries_(points * length),
      limits_(points, std::numeric_limits<float>::infinity()) {
  const Entry vacant = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity());
  std::fill_n(entries_.data(), points * length, vacant << 32);
}

void Shortlists::join(const Points& points, std::span<const Index> group) {
  for (const Index point : group) {
    points.prefetch(point);
    prefetch(&entries_[point * length_], 128);
  }
  const Side side{points, limits()};
  Panel panel(side);
  for (std::size_t first = 0; first < group.size(); first += Panel::width) {
    const auto columns = part_of(group, first, Panel::width);
    panel.load(columns);
    panel.scan({points, nullptr}, columns, [&](const Hit& hit) {
      if (hit.row != hit.column) {
        offer(hit.column, hit.row, hit.gap);
      }
    });
    panel.scan(side, group.first(first), [&](const Hit& hit) {
      offer(hit.row, hit.column, hit.gap);
      offer(hit.column, hit.row, hit.gap);
    });
  }
}

void Shortlists::join(const Points& points, std::span<const Index> rows,
                      std::span<const Index> columns) {
  const Side side{points, limits()};
  Panel panel(side);
  for (std::size_t first = 0; first < columns.size(); first += Panel::width) {
    panel.load(part_of(columns, first, Panel::width));
    panel.scan(side, rows, [&](const Hit& hit) {
      offer(hit.row, hit.column, hit.gap);
      offer(hit.column, hit.row, hit.gap);
    });
  }
}

}  // namespace hgl::search
