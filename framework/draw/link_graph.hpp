// Hyperedges as a graph for Boost's algorithms.
#pragma once

#include <boost/graph/adjacency_list.hpp>

#include "draw/network.hpp"

namespace hgl::drawing {

using LinkGraph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property,
                          boost::property<boost::edge_weight_t, double>>;

/// A vertex for each node, then one for each link, joined to its members. So no pairs are formed.
/// arm(link, member) gives the length of that edge.
template <class Arm>
LinkGraph link_graph(std::size_t nodes, const std::vector<Link>& links, const Arm& arm) {
  LinkGraph graph(nodes + links.size());
  for (std::size_t link = 0; link < links.size(); ++link) {
    for (const Index member : links[link].members) {
      boost::add_edge(member, nodes + link, arm(link, member), graph);
    }
  }
  return graph;
}

/// The nodes of each connected component, in rising order. The largest comes first.
std::vector<std::vector<Index>> node_components(const LinkGraph& graph, std::size_t nodes);

}  // namespace hgl::drawing
