// Inner products with sparse features, touching only the instances that share a dimension.
#pragma once

#include <hgl/features.hpp>
#include <vector>

#include "numerics/machine.hpp"

namespace hgl::search {

class InvertedIndex {
 public:
  /// Every value, stored or queried, is multiplied by `scale` first.
  InvertedIndex(const Features& stored, double scale);

  /// For each query in [begin, end), `sums` holds a number for each stored instance, from which
  /// ⟨query, instance⟩ is subtracted. A dozen queries at once are quicker than one by one.
  void subtract_products(const Features& queries, std::size_t begin, std::size_t end,
                         double* sums) const;

 private:
  double scale_;
  std::size_t count_;
  /// For each rare dimension, where its list of instances and values starts.
  std::vector<std::size_t> starts_;
  std::vector<Index> instances_;
  std::vector<double> values_;
  /// A dimension that many instances have is kept whole, zeros included, as vector code then beats
  /// following a list. The values lie tile of instances after tile, by the dimension's place.
  std::vector<Index> common_places_;
  std::size_t common_count_ = 0;
  Buffer<double> common_values_;
};

/// Half the squared norm of each instance, after scaling.
std::vector<double> half_squared_norms(const Features& features, double scale);

/// For each dimension, how many instances have a value other than 0.
std::vector<std::size_t> dimension_counts(const Features& features);

}  // namespace hgl::search
