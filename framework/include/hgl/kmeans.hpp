// k-means by Lloyd's algorithm, on dense or sparse features.
#pragma once

#include <hgl/features.hpp>
#include <random>
#include <vector>

namespace hgl {

struct KMeans {
  /// dimensions × clusters. A centre that loses all its instances stays where it was.
  arma::mat centres;
  /// For each instance, its nearest centre; ties go to the lower number.
  std::vector<Index> of_instance = {};
  /// The sum of the squared distances to those.
  double inertia = 0;
};

struct KMeansOptions {
  /// The run with the least inertia is kept.
  std::size_t runs = 1;
  std::size_t max_steps = 100;
};

/// From k-means++ starts. There are fewer than `count` centres if there are fewer distinct
/// instances. Take the generator from Context::random().
HGL_API KMeans kmeans(const Features& features, std::size_t count, std::mt19937_64 random,
                      const KMeansOptions& options, const Context& context);

/// From the given centres. With 0 steps it only finds each instance's nearest centre.
HGL_API KMeans kmeans_from(const Features& features, arma::mat centres, std::size_t max_steps,
                           const Context& context);

}  // namespace hgl
