// A picture of a data set's own hyperedges and graphs, with its rows coloured by class or cluster.
#pragma once

#include <hgl/registry.hpp>
#include <optional>

#include "data/dataset.hpp"
#include "draw/geometry.hpp"

namespace hgl::drawing {

inline constexpr std::size_t max_nodes = 3000;

enum class Colouring { classes, clusters };

struct NetworkOptions {
  /// A name under the data set's `hyperedges` or `graphs`; empty for all.
  std::string set = {};
  /// By default the classes of multi-class data, unless a count of clusters is given.
  std::optional<Colouring> colouring = {};
  /// By default the spectrum proposes it.
  std::optional<std::size_t> clusters = {};
  /// Of larger data, a connected part is drawn.
  std::size_t rows = 1000;
  /// The most rows to name. By default it suits the room.
  std::optional<std::size_t> names = {};
};

struct Node {
  Index row = 0;
  /// A place in Network::groups.
  std::size_t group = 0;
  Index cluster = 0;
  /// The drawn edges that hold it, repeats included.
  std::size_t edges = 0;
  /// On the page.
  Point place = {};
  double radius = 0;
};

/// All the edges with the same two or more drawn members, direction and sign.
struct Link {
  /// Places in Network::nodes, in rising order.
  std::vector<Index> members;
  /// Its size.
  double weight = 0;
  /// One for each member; empty if it has no direction.
  std::vector<Role> roles = {};
  bool is_negative = false;
};

/// The rows of one colour.
struct Group {
  std::string name;
  /// Drawn or not.
  std::size_t rows = 0;
  /// For what is left over: small components, rare classes, rows with no class.
  bool is_grey = false;
};

struct Network {
  std::vector<Node> nodes;
  std::vector<Link> links;
  std::vector<Group> groups;
  Colouring colouring = Colouring::clusters;
  /// "hyperedge", or "edge" if only graphs are drawn.
  std::string edge_noun;
  /// Those of the data with two or more members, and those that the links stand for.
  std::size_t all_edges = 0;
  std::size_t drawn_edges = 0;
  std::optional<std::size_t> max_names = {};

  /// The mean number of links at a node.
  double crowding() const;
};

/// Throws InputError.
Network draw_network(const Dataset& dataset, const NetworkOptions& options,
                     const Registry& registry, const Context& context);

/// Whole components, largest first, and of the first that does not fit, the rows nearest to its
/// busiest one. A random sample would keep almost no edge.
std::vector<Index> rows_to_draw(std::size_t rows, const std::vector<Link>& links,
                                std::size_t limit);

/// Sets each node's place and radius. No two nodes overlap.
void lay_out(Network& network, const Context& context);

std::string to_svg(const Network& network, const Dataset& dataset);

}  // namespace hgl::drawing
