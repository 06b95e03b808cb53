// The definition of nearest neighbours, to check the searches against.
#pragma once

#include <algorithm>
#include <hgl/neighbours.hpp>
#include <hgl/vectorized.hpp>
#include <vector>

namespace hgl::test {

inline Neighbours brute_force(const arma::mat& stored, const arma::mat& queries, std::size_t k,
                              bool skip_self) {
  k = std::min<std::size_t>(k, stored.n_cols - (skip_self && stored.n_cols > 0 ? 1 : 0));
  Neighbours result{arma::Mat<Index>(k, queries.n_cols), arma::mat(k, queries.n_cols)};
  const std::vector<Index> order = tie_order(stored.n_cols);
  for (Index query = 0; query < queries.n_cols; ++query) {
    std::vector<std::pair<double, Index>> all;
    for (Index place = 0; place < order.size(); ++place) {
      const Index other = order[place];
      double sum = 0;
      for (std::size_t dimension = 0; dimension < stored.n_rows; ++dimension) {
        const double difference = queries.at(dimension, query) - stored.at(dimension, other);
        sum += difference * difference;
      }
      if (!skip_self || other != query) {
        all.emplace_back(sum, place);
      }
    }
    std::partial_sort(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(k), all.end());
    for (std::size_t rank = 0; rank < k; ++rank) {
      result.squared_distance(rank, query) = all[rank].first;
      result.index(rank, query) = order[all[rank].second];
    }
  }
  return result;
}

/// Bit for bit.
inline bool identical(const Neighbours& a, const Neighbours& b) {
  return a.index.n_rows == b.index.n_rows && a.index.n_cols == b.index.n_cols &&
         std::equal(a.index.begin(), a.index.end(), b.index.begin()) &&
         std::equal(a.squared_distance.begin(), a.squared_distance.end(),
                    b.squared_distance.begin());
}

/// A matrix of draw(dimension, instance).
template <class Draw>
arma::mat drawn(std::size_t dimensions, std::size_t instances, const Draw& draw) {
  arma::mat x(dimensions, instances);
  for (std::size_t instance = 0; instance < instances; ++instance) {
    for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
      x(dimension, instance) = draw(dimension, instance);
    }
  }
  return x;
}

}  // namespace hgl::test
