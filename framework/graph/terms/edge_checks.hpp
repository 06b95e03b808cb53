// Checks on the edges that a plugin returns. A failure is a ComponentFault that names it.
#pragma once

#include <hgl/edge_source.hpp>

namespace hgl {

/// Edge::a must be below `from_nodes`, and Edge::b below `to_nodes`.
void check_edges(const std::vector<Edge>& edges, std::size_t from_nodes, std::size_t to_nodes,
                 const EdgeSource& source);
void check_edges(const EdgeSet& edges, std::size_t nodes, const EdgeSource& source);
void check_edges(const JoinedHyperedges& joined, std::size_t fresh_nodes, std::size_t stored_nodes,
                 const EdgeSource& source);

}  // namespace hgl
