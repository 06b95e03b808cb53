#include <boost/pending/disjoint_sets.hpp>
#include <boost/property_map/property_map.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/components.hpp>

#include "graph/laplacian/laplacian_parts.hpp"

namespace hgl {

Components connected_components(const std::vector<Laplacian>& laplacians) {
  const std::size_t nodes = laplacians.empty() ? 0 : laplacians.front().nodes();
  // Disjoint sets take the edges of many graphs in turn, so their union is never stored.
  std::vector<std::uint8_t> ranks(nodes);
  std::vector<Index> parents = first_numbers(nodes);
  const boost::typed_identity_property_map<Index> by_node;
  boost::disjoint_sets sets(boost::make_iterator_property_map(ranks.begin(), by_node),
                            boost::make_iterator_property_map(parents.begin(), by_node));
  std::vector<Laplacian> graphs = laplacians;
  for (const Laplacian& laplacian : laplacians) {
    for (const Laplacian::Parts::Other& other : laplacian.parts().others) {
      graphs.emplace_back(nodes, other.edges, Normalization::unnormalized);
    }
  }
  for (const Laplacian& laplacian : graphs) {
    const Laplacian::Parts& parts = laplacian.parts();
    for (Index node = 0; node < nodes; ++node) {
      for (const Index other :
           boost::make_iterator_range(boost::adjacent_vertices(node, parts.adjacency))) {
        if (other < node) {
          sets.union_set(node, other);
        }
      }
    }
    for (Index hyperedge = 0; hyperedge < parts.hyperedges; ++hyperedge) {
      const auto members =
          boost::make_iterator_range(boost::adjacent_vertices(hyperedge, parts.members));
      for (const Index member : members) {
        sets.union_set(member, members.front());
      }
    }
  }
  constexpr Index unnumbered = std::numeric_limits<Index>::max();
  std::vector<Index> of_root(nodes, unnumbered);
  Components components{std::vector<Index>(nodes)};
  for (Index node = 0; node < nodes; ++node) {
    Index& number = of_root[sets.find_set(node)];
    if (number == unnumbered) {
      number = static_cast<Index>(components.count++);
    }
    components.of_node[node] = number;
  }
  return components;
}

std::vector<Index> unreached_nodes(const Components& components,
                                   const std::vector<Index>& sources) {
  std::vector<bool> reached(components.count);
  for (const Index source : sources) {
    reached[components.of_node[source]] = true;
  }
  std::vector<Index> unreached;
  for (Index node = 0; node < components.of_node.size(); ++node) {
    if (!reached[components.of_node[node]]) {
      unreached.push_back(node);
    }
  }
  return unreached;
}

}  // namespace hgl
