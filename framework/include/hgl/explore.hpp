// Clusters, coordinates and the instances to label next, from the edges of any spec's terms.
//
// None of these needs labels: `task.labels` may have no rows, but has a column for each instance.
// They throw InputError.
#pragma once

#include <hgl/picker.hpp>
#include <hgl/spec.hpp>
#include <optional>
#include <vector>

namespace hgl {

/// The shipped spec that joins the data's own edges and the neighbours in its joined, scaled views.
HGL_API Spec explore_spec(const Registry& registry);

struct Clustering {
  /// For each instance. Clusters are numbered from 0 by falling size.
  std::vector<Index> of_instance;
  std::size_t count = 0;
  /// The connected components of the graph.
  std::size_t components = 0;
  /// The smallest eigenvalues that were looked at, in rising order.
  arma::vec eigenvalues = {};
  /// Whether the last cluster, whatever its size, gathers the components that got none.
  bool has_rest = false;
};

/// Spectral clustering. With no count, the spectrum proposes one.
HGL_API Clustering cluster(const Spec& spec, Task task, std::optional<std::size_t> count,
                           const Context& context);

/// How far two partitions agree: 1 if they are the same.
struct Agreement {
  /// 0 is chance.
  double adjusted_rand = 0;
  /// Mutual information over the mean of the two entropies.
  double normalized_mutual_information = 0;
};

HGL_API Agreement agreement(std::span<const Index> first, std::span<const Index> second);

struct Embedding {
  /// dimensions × instances.
  arma::mat coordinates;
  /// For each instance, its connected component, numbered from 0 by falling size.
  std::vector<Index> component = {};
};

/// Laplacian eigenmaps. Components are embedded one by one and set side by side.
HGL_API Embedding embed(const Spec& spec, Task task, std::size_t dimensions,
                        const Context& context);

struct SuggestOptions {
  /// The description of a picker.
  Value picker = "variance";
  /// The instances that may be picked, in rising order. By default all with an unknown label.
  std::optional<std::vector<Index>> among = {};
};

/// The instances to label next, in order; fewer than `count` if no more are left. The spec gives
/// the scores, and also the graph if it has terms; else explore_spec() gives the graph.
HGL_API std::vector<Pick> suggest_rows(const Spec& spec, Task task, std::size_t count,
                                       const SuggestOptions& options, const Context& context);

/// The weighted sum of the Laplacians of the spec's terms on the instances, averaged over views.
HGL_API Laplacian instance_laplacian(const Spec& spec, Task task, const Context& context);

}  // namespace hgl
