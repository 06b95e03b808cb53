#include "numerics/neighbours/sparse_panel.hpp"

#include <limits>

namespace hgl::search {

SparsePoints::SparsePoints(const Features& features, std::span<const Index> order, double scale,
                           const Context& context)
    : starts_(order.size() + 1), lengths_(order.size()) {
  const arma::sp_mat& x = features.sparse();
  for (std::size_t point = 0; point < order.size(); ++point) {
    starts_[point + 1] = starts_[point] + (x.col_ptrs[order[point] + 1] - x.col_ptrs[order[point]]);
  }
  entries_ = Buffer<Entry>(starts_.back());
  context.parallel_blocks(order.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t point = begin; point < end; ++point) {
      double squares = 0;
      features.for_each(order[point], [&](std::size_t, double value) {
        squares += (value * scale) * (value * scale);
      });
      lengths_[point] = static_cast<float>(std::sqrt(squares));
      const double unit = squares > 1e-60 ? 32767 / std::sqrt(squares) : 0;
      Entry* entry = &entries_[starts_[point]];
      features.for_each(order[point], [&](std::size_t dimension, double value) {
        *entry++ = {static_cast<Index>(dimension), static_cast<std::int16_t>(value * scale * unit)};
      });
    }
  });
}

void SparsePanel::load(const SparsePoints& points, std::span<const Index> chosen) {
  for (const Index dimension : used_) {
    line_of_[dimension] = 0;
  }
  std::size_t entries = 0;
  for (const Index point : chosen) {
    entries += points[point].size();
    prefetch(points[point].data(), std::min<std::size_t>(points[point].size_bytes(), 1024));
  }
  // Without branches, as about every other dimension is new.
  used_.resize(entries + 1);
  Index lines = 0;
  for (const Index point : chosen) {
    for (const auto& [dimension, value] : points[point]) {
      const Index is_new = line_of_[dimension] == 0 ? 1 : 0;
      used_[lines] = dimension;
      lines += is_new;
      line_of_[dimension] += is_new * lines;
    }
  }
  used_.resize(lines);
  table_.assign(lines + 1, Line{});
  for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
    for (const auto& [dimension, value] : points[chosen[lane]]) {
      table_[line_of_[dimension]][lane] = value;
    }
  }
}

void SparsePanel::compare(const SparsePoints& points, std::size_t begin, std::size_t end,
                          Line* cosines) const {
  vectorized([&, table = table_.data(), line_of = line_of_.data()] {
    for (std::size_t point = begin; point < end; ++point) {
      Line sums{};
      for (const SparsePoints::Entry& entry : points[point]) {
        // This also keeps GCC from merging two entries into one loop, which it cannot vectorize.
        __builtin_prefetch(&entry + 32);
        const std::int16_t value = entry.value;
        const Line& line = table[line_of[entry.dimension]];
        for (std::size_t lane = 0; lane < width; ++lane) {
          sums[lane] = static_cast<std::int16_t>(sums[lane] + (value * line[lane] >> 16));
        }
      }
      cosines[point - begin] = sums;
    }
  });
}

void SparsePanel::offer(const SparsePoints& points, std::span<const Index> queries,
                        std::size_t begin, std::size_t end, Shortlists& lists) {
  load(points, queries);
  std::array<float, width> lengths{};
  // Spare lanes have a limit that nothing is under.
  std::array<float, width> limits{};
  limits.fill(-std::numeric_limits<float>::infinity());
  for (std::size_t lane = 0; lane < queries.size(); ++lane) {
    lengths[lane] = points.length(queries[lane]);
    limits[lane] = lists.limits()[queries[lane]];
  }
  const auto offer_point = [&](Index point, const Line& cosines) {
    const float own = points.length(point);
    std::array<float, width> gaps;
    int hits = 0;
    for (std::size_t lane = 0; lane < width; ++lane) {
      gaps[lane] = 0.5F * (lengths[lane] * lengths[lane] + own * own) -
                   0x1p-14F * own * lengths[lane] * static_cast<float>(cosines[lane]);
      hits += gaps[lane] < limits[lane] ? 1 : 0;
    }
    for (std::size_t lane = 0; hits > 0 && lane < queries.size(); ++lane) {
      if (gaps[lane] < limits[lane] && queries[lane] != point) {
        lists.offer(queries[lane], point, gaps[lane]);
        limits[lane] = lists.limits()[queries[lane]];
      }
    }
  };
  std::array<Line, 64> cosines;
  for (std::size_t first = begin; first < end; first += cosines.size()) {
    const std::size_t last = std::min(first + cosines.size(), end);
    compare(points, first, last, cosines.data());
    vectorized([&] {
      for (std::size_t point = first; point < last; ++point) {
        offer_point(point, cosines[point - first]);
      }
    });
  }
}

}  // namespace hgl::search
