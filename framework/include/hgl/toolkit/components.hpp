// Degrees and connected components.
#pragma once

#include <hgl/laplacian.hpp>
#include <vector>

namespace hgl {

/// |W|·1 for a union of edge sets.
HGL_API arma::vec degrees(std::size_t nodes, const std::vector<WeightedEdges>& parts);

struct Components {
  /// For each node, its component, numbered in order of their lowest nodes.
  std::vector<Index> of_node;
  std::size_t count = 0;
};

/// The components that the edges of all these Laplacians, on the same nodes, form together.
HGL_API Components connected_components(const std::vector<Laplacian>& laplacians);

/// The nodes in components that hold none of the sources.
HGL_API std::vector<Index> unreached_nodes(const Components& components,
                                           const std::vector<Index>& sources);

}  // namespace hgl
