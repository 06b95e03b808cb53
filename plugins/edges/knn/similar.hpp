// Picks from a view of similarities. A similarity s stands for the squared distance −2 log s, so
// that the Gaussian of width 1 gives it back.
#pragma once

#include "kernel.hpp"

namespace hgl::edges {

/// What the similarities are divided by: 1, unless some are higher.
inline double top_similarity(const Features& similarities) {
  return std::max(
      1.0, similarities.is_sparse() ? similarities.sparse().max() : similarities.dense().max());
}

/// Rows that are not alike lie so far apart that their weight is 0.
inline double squared_from_similarity(double similarity, double top) {
  return similarity > 0 ? std::max(-2 * std::log(similarity / top), 0.0) : 1e30;
}

/// For each of `rows`, the places in `stored` of the k that are most like it.
inline Neighbours max_similar(const Features& similarities, const std::vector<Index>& rows,
                              const std::vector<Index>& stored, bool same_rows, std::size_t k,
                              double top, const Context& context) {
  // Rows that came after the fit have no column, and cannot be picked.
  const std::size_t count =
      std::ranges::lower_bound(stored, similarities.dimensions()) - stored.begin();
  const std::vector<Index> order = tie_order(count);
  std::vector<std::size_t> rank_of(similarities.dimensions(), count);
  for (std::size_t rank = 0; rank < count; ++rank) {
    rank_of[stored[order[rank]]] = rank;
  }
  k = std::min(k, count - (same_rows && count > 0 ? 1 : 0));
  Neighbours picks{arma::Mat<Index>(k, rows.size()), arma::mat(k, rows.size())};
  context.parallel_for(rows.size(), [&](std::size_t i) {
    std::vector<std::pair<double, std::size_t>> found;
    const auto is_other = [&](std::size_t rank) { return !same_rows || order[rank] != i; };
    similarities.for_each(rows[i], [&](std::size_t row, double value) {
      if (value > 0 && rank_of[row] < count && is_other(rank_of[row])) {
        found.emplace_back(-value, rank_of[row]);
      }
    });
    for (std::size_t rank = 0; found.size() < k; ++rank) {
      if (is_other(rank) &&
          std::ranges::count(found, rank, &std::pair<double, std::size_t>::second) == 0) {
        found.emplace_back(0, rank);
      }
    }
    std::partial_sort(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(k), found.end());
    for (std::size_t at = 0; at < k; ++at) {
      picks.index.at(at, i) = order[found[at].second];
      picks.squared_distance.at(at, i) = squared_from_similarity(-found[at].first, top);
    }
  });
  return picks;
}

}  // namespace hgl::edges
