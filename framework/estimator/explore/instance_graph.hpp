// All of a spec's edges between instances as one graph, and its connected pieces.
#pragma once

#include <hgl/eigenpairs.hpp>
#include <hgl/spec.hpp>
#include <vector>

namespace hgl::explore {

struct InstanceGraph {
  std::size_t nodes = 0;
  std::vector<WeightedEdges> parts = {};
};

/// The union of the edges of the spec's instance terms, over all views. A sum of normalized
/// Laplacians would have no null space to tell components by, and its lowest eigenvectors would sit
/// on the few nodes where the terms' degrees agree. Throws InputError if the spec has no terms.
InstanceGraph instance_graph(const Spec& spec, Task task, const Context& context);

/// The nodes of each connected component, in rising order. The largest comes first.
std::vector<std::vector<Index>> components_by_size(const InstanceGraph& graph);

/// For each list of nodes, the graph among them, numbered by their places in it. Each list is made
/// of whole components.
std::vector<InstanceGraph> split_graph(const InstanceGraph& graph,
                                       const std::vector<std::vector<Index>>& lists);

/// The smallest eigenpairs of the normalized Laplacian beyond its zeros. Where they lie too close
/// together to converge, they are rough, with a warning.
Eigenpairs leading_pairs(const Eigenproblem& laplacian, std::size_t count, const Context& context);

}  // namespace hgl::explore
