#include "graph/terms/edge_checks.hpp"

#include <fmt/format.h>

#include "component/guard.hpp"

namespace hgl {
namespace {

void check_node(Index node, std::size_t nodes, const EdgeSource& source) {
  if (node >= nodes) {
    throw ComponentFault(source.type(), fmt::format("gave an edge on node {}, which is out of "
                                                    "range: there are {} nodes",
                                                    node, nodes));
  }
}

void check_weight(double weight, const EdgeSource& source, bool may_be_negative = false) {
  if (!std::isfinite(weight) || (weight < 0 && !may_be_negative)) {
    throw ComponentFault(source.type(), fmt::format("gave an edge the weight {}; a weight must be "
                                                    "finite, and in a hyperedge not negative",
                                                    weight));
  }
}

}  // namespace

void check_edges(const std::vector<Edge>& edges, std::size_t from_nodes, std::size_t to_nodes,
                 const EdgeSource& source) {
  for (const Edge& edge : edges) {
    check_node(edge.a, from_nodes, source);
    check_node(edge.b, to_nodes, source);
    check_weight(edge.weight, source, true);
  }
}

void check_edges(const EdgeSet& edges, std::size_t nodes, const EdgeSource& source) {
  check_edges(edges.edges(), nodes, nodes, source);
  for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
    check_weight(edges.weight(e), source);
    for (const Index node : edges.members(e)) {
      check_node(node, nodes, source);
    }
    for (const double weight : edges.member_weights(e)) {
      check_weight(weight, source);
    }
  }
}

void check_edges(const JoinedHyperedges& joined, std::size_t fresh_nodes, std::size_t stored_nodes,
                 const EdgeSource& source) {
  if (joined.fresh.hyperedge_count() != joined.stored.hyperedge_count()) {
    throw ComponentFault(source.type(),
                         "gave new and stored members for different numbers of hyperedges");
  }
  check_edges(joined.links, fresh_nodes, stored_nodes, source);
  check_edges(joined.fresh, fresh_nodes, source);
  check_edges(joined.stored, stored_nodes, source);
}

}  // namespace hgl
