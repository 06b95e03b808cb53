// Clusters of sparse features by their direction, from spherical k-means on a sample.
#pragma once

#include <functional>
#include <optional>

#include "numerics/neighbours/sparse_panel.hpp"

namespace hgl::search {

/// Each centre keeps only its heaviest dimensions.
class Directions {
 public:
  /// `scale` brings the largest value to about 1.
  Directions(const Features& features, std::size_t count, double scale, const Context& context);

  std::size_t count() const { return count_; }

  /// An instance's cosine with each centre, in the units of a SparsePanel.
  using Visit = std::function<void(std::size_t instance, std::span<const std::int16_t> cosines)>;
  /// Visits the instances of each block in order, and the blocks on any threads.
  void compare(const Features& features, const Visit& visit, const Context& context) const;
  static constexpr std::size_t block = 512;

  /// For each instance, its cluster.
  std::vector<Index> assign(const Features& features, const Context& context) const;

 private:
  std::size_t count_;
  double scale_;
  std::optional<SparsePoints> centres_;
};

}  // namespace hgl::search
