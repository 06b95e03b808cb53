// Inner products with sparse features, touching only the instances that share a dimension.
#pragma once

#include <hgl/features.hpp>
#include <vector>

namespace hgl::search {

class InvertedIndex {
 public:
  /// Every value, stored or queried, is multiplied by `scale` first.
  InvertedIndex(const Features& stored, double scale);

  /// Subtracts ⟨query, instance⟩ from the sum of each stored instance.
  void subtract_products(const Features& queries, std::size_t query, double* sums) const;

 private:
  double scale_;
  std::size_t count_;
  /// For each dimension, where its values start. One that many instances have is kept whole, zeros
  /// included, as vector code then beats following a list.
  std::vector<std::size_t> starts_;
  std::vector<Index> instances_;
  std::vector<double> values_;
};

/// Half the squared norm of each instance, after scaling.
std::vector<double> half_squared_norms(const Features& features, double scale);

/// For each dimension, how many instances have a value other than 0.
std::vector<std::size_t> dimension_counts(const Features& features);

}  // namespace hgl::search
