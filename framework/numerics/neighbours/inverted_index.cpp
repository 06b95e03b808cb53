#include "numerics/neighbours/inverted_index.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "numerics/machine.hpp"

namespace hgl::search {
namespace {

/// Their sums fit the vector registers.
constexpr std::size_t instances_a_tile = 32;
constexpr Index not_common = std::numeric_limits<Index>::max();

/// A query's value in a common dimension.
struct Factor {
  std::size_t place;
  double value;
};

inline void subtract_common(const double* common_values, std::size_t common_count,
                            std::size_t count, const std::vector<std::vector<Factor>>& queries,
                            double* sums) {
  using Four [[gnu::vector_size(32)]] = double;
  constexpr std::size_t parts = instances_a_tile / 4;
  for (std::size_t first = 0; first < count; first += instances_a_tile) {
    const double* tile = common_values + first * common_count;
    for (std::size_t query = 0; query < queries.size(); ++query) {
      Four products[parts] = {};
      for (const Factor& factor : queries[query]) {
#pragma GCC unroll 8
        for (std::size_t part = 0; part < parts; ++part) {
          Four values;
          std::memcpy(&values, tile + factor.place * instances_a_tile + 4 * part, sizeof values);
          products[part] += factor.value * values;
        }
      }
      double flat[instances_a_tile];
      std::memcpy(flat, products, sizeof flat);
      double* own = sums + query * count + first;
      std::transform(own, own + std::min(instances_a_tile, count - first), flat, own,
                     std::minus<>());
    }
  }
}

}  // namespace

InvertedIndex::InvertedIndex(const Features& stored, double scale)
    : scale_(scale),
      count_(stored.instances()),
      starts_(stored.dimensions() + 1),
      common_places_(stored.dimensions(), not_common) {
  std::vector<std::size_t> next = dimension_counts(stored);
  for (std::size_t dimension = 0; dimension < next.size(); ++dimension) {
    const bool common = 10 * next[dimension] > round_up(count_, instances_a_tile);
    if (common) {
      common_places_[dimension] = common_count_++;
    }
    starts_[dimension + 1] = starts_[dimension] + (common ? 0 : next[dimension]);
    next[dimension] = starts_[dimension];
  }
  instances_.resize(starts_.back());
  values_.resize(starts_.back());
  const std::size_t cells = round_up(count_, instances_a_tile) * common_count_;
  common_values_ = Buffer<double>(cells);
  std::fill_n(common_values_.data(), cells, 0.0);
  for (Index instance = 0; instance < count_; ++instance) {
    stored.for_each(instance, [&](std::size_t dimension, double value) {
      if (const Index place = common_places_[dimension]; place != not_common) {
        const std::size_t run = instance / instances_a_tile * common_count_ + place;
        common_values_[run * instances_a_tile + instance % instances_a_tile] = value * scale;
      } else {
        instances_[next[dimension]] = instance;
        values_[next[dimension]++] = value * scale;
      }
    });
  }
}

void InvertedIndex::subtract_products(const Features& queries, std::size_t begin, std::size_t end,
                                      double* sums) const {
  std::vector<std::vector<Factor>> common(end - begin);
  for (std::size_t query = begin; query < end; ++query) {
    double* own = sums + (query - begin) * count_;
    queries.for_each(query, [&](std::size_t dimension, double value) {
      const double factor = value * scale_;
      if (common_places_[dimension] != not_common) {
        common[query - begin].push_back({common_places_[dimension], factor});
      }
      const std::size_t last = starts_[dimension + 1];
#pragma GCC unroll 4
      for (std::size_t at = starts_[dimension]; at < last; ++at) {
        own[instances_[at]] -= factor * values_[at];
      }
    });
  }
  if (common_count_ > 0) {
    vectorized(
        [&] { subtract_common(common_values_.data(), common_count_, count_, common, sums); });
  }
}

std::vector<double> half_squared_norms(const Features& features, double scale) {
  std::vector<double> halves(features.instances());
  for (std::size_t instance = 0; instance < halves.size(); ++instance) {
    double sum = 0;
    features.for_each(instance,
                      [&](std::size_t, double value) { sum += (value * scale) * (value * scale); });
    halves[instance] = sum / 2;
  }
  return halves;
}

std::vector<std::size_t> dimension_counts(const Features& features) {
  std::vector<std::size_t> counts(features.dimensions());
  for (std::size_t instance = 0; instance < features.instances(); ++instance) {
    features.for_each(instance, [&](std::size_t dimension, double) { ++counts[dimension]; });
  }
  return counts;
}

}  // namespace hgl::search
