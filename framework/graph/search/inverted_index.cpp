#include "graph/search/inverted_index.hpp"

#include "graph/search/machine.hpp"

namespace hgl::search {

InvertedIndex::InvertedIndex(const Features& stored, double scale)
    : scale_(scale), count_(stored.instances()), starts_(stored.dimensions() + 1) {
  std::vector<std::size_t> next = dimension_counts(stored);
  for (std::size_t dimension = 0; dimension < next.size(); ++dimension) {
    const std::size_t length = 4 * next[dimension] > count_ ? count_ : next[dimension];
    next[dimension] = starts_[dimension];
    starts_[dimension + 1] = starts_[dimension] + length;
  }
  instances_.resize(starts_.back());
  values_.resize(starts_.back());
  for (Index instance = 0; instance < count_; ++instance) {
    stored.for_each(instance, [&](std::size_t dimension, double value) {
      const bool whole = starts_[dimension + 1] - starts_[dimension] == count_;
      const std::size_t at = whole ? starts_[dimension] + instance : next[dimension]++;
      instances_[at] = instance;
      values_[at] = value * scale;
    });
  }
}

void InvertedIndex::subtract_products(const Features& queries, std::size_t query,
                                      double* sums) const {
  queries.for_each(query, [&](std::size_t dimension, double value) {
    const double factor = value * scale_;
    const std::size_t length = starts_[dimension + 1] - starts_[dimension];
    const double* values = values_.data() + starts_[dimension];
    if (length == count_) {
      vectorized([=] {
        for (std::size_t at = 0; at < length; ++at) {
          sums[at] -= factor * values[at];
        }
      });
      return;
    }
    const Index* instances = instances_.data() + starts_[dimension];
#pragma GCC unroll 4
    for (std::size_t at = 0; at < length; ++at) {
      sums[instances[at]] -= factor * values[at];
    }
  });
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
