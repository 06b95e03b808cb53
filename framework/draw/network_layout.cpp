// Each component is laid out so that distances on the page follow those along the edges. Then the
// components go on shelves, largest first.
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <hgl/sampling.hpp>
#include <numbers>

#include "draw/network.hpp"
#include "draw/svg.hpp"

namespace hgl::drawing {
namespace {

using Places = std::vector<Point>;

/// Lengths are in units of an edge between two rows that have no other.
constexpr double component_gap = 1.1;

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
std::vector<std::vector<Index>> node_components(const LinkGraph& graph, std::size_t nodes) {
  std::vector<std::size_t> of_vertex(boost::num_vertices(graph));
  std::vector<boost::default_color_type> colours(of_vertex.size());
  std::vector<std::vector<Index>> lists(
      boost::connected_components(graph, of_vertex.data(), boost::color_map(colours.data())));
  for (Index node = 0; node < nodes; ++node) {
    lists[of_vertex[node]].push_back(node);
  }
  std::ranges::stable_sort(lists, std::greater{}, &std::vector<Index>::size);
  return lists;
}

/// Crowded rows and large links get longer arms, so that there is room around them. So do links
/// between clusters, the more so where there are so many that all rows are near each other, and
/// negative ones most of all.
LinkGraph measured_graph(const Network& network) {
  std::vector<double> company(network.nodes.size());
  const double stretch = std::clamp(1.3 + network.crowding() / 40, 1.0, 2.5);
  std::vector<double> factors;
  for (const Link& link : network.links) {
    bool is_mixed = false;
    for (const Index member : link.members) {
      company[member] += static_cast<double>(link.members.size() - 1);
      is_mixed |= network.nodes[member].cluster != network.nodes[link.members.front()].cluster;
    }
    factors.push_back(std::pow(static_cast<double>(link.members.size()) / 2, 0.15) *
                      (is_mixed ? stretch : 1) * (link.is_negative ? 3 : 1));
  }
  return link_graph(network.nodes.size(), network.links, [&](std::size_t link, Index member) {
    return 0.5 * factors[link] * std::pow(std::min(company[member], 50.0), 0.2);
  });
}

/// Between the nodes of one component.
arma::mat path_lengths(const LinkGraph& graph, const std::vector<Index>& nodes,
                       const Context& context) {
  arma::mat lengths(nodes.size(), nodes.size());
  context.parallel_for(nodes.size(), [&](std::size_t from) {
    context.check_cancelled();
    std::vector<double> to_vertex(boost::num_vertices(graph));
    std::vector<boost::default_color_type> colours(to_vertex.size());
    boost::dijkstra_shortest_paths(
        graph, nodes[from], boost::dummy_property_map(), to_vertex.data(),
        boost::get(boost::edge_weight, graph), boost::identity_property_map(), std::less<>(),
        std::plus<>(), arma::datum::inf, 0.0, boost::default_dijkstra_visitor(), colours.data());
    for (std::size_t to = 0; to < nodes.size(); ++to) {
      lengths(to, from) = to_vertex[nodes[to]];
    }
  });
  return lengths;
}

/// Lowers Σ (distance / length − 1)² over all pairs, one pair at a time with a shrinking step
/// (Zheng, Pawar and Goodman 2019), and returns what is left. Boost's Kamada–Kawai layout has the
/// same aim, but takes cubic time and stops in the first fold that it meets.
double relax(Places& places, const arma::mat& lengths, std::mt19937_64 random,
             const Context& context) {
  const std::size_t count = lengths.n_rows;
  const std::size_t sweeps = std::clamp<std::size_t>(40'000'000 / (count * count), 15, 60);
  const auto uniform = [&] { return static_cast<double>(random() >> 11U) * 0x1p-53; };
  for (std::size_t node = 0; node < count; ++node) {
    places.push_back({uniform(), uniform()});
  }
  const double first_step = std::pow(lengths.max(), 2);
  double stress = 0;
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    context.check_cancelled();
    const double done = static_cast<double>(sweep) / static_cast<double>(sweeps - 1);
    const double step = first_step * std::pow(0.01 / first_step, done);
    const std::vector<Index> others = shuffled(first_numbers(count), random);
    stress = 0;
    for (const Index a : shuffled(first_numbers(count), random)) {
      const std::size_t start = random() % count;
      for (std::size_t turn = 0; turn < count; ++turn) {
        const Index b = others[(start + turn) % count];
        const double wanted = lengths.at(b, a);
        const Point apart = places[a] - places[b];
        const double distance = length(apart);
        if (distance > 0) {
          const Point move = std::min(1.0, step / (wanted * wanted)) * (distance - wanted) /
                             (2 * distance) * apart;
          places[a] = places[a] - move;
          places[b] = places[b] + move;
          stress += (distance / wanted - 1) * (distance / wanted - 1);
        }
      }
    }
  }
  return stress;
}

Box box_around(const Places& places) {
  Box box;
  std::ranges::for_each(places, [&](Point p) { box.take_in(p); });
  return box;
}

/// Turns the places so that they are as low as can be.
Places lying_flat(const Places& places) {
  Places best = places;
  for (int degrees = 0; degrees < 180; ++degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    const Point along{std::cos(angle), std::sin(angle)};
    Places turned;
    for (const Point p : places) {
      turned.push_back({dot(p, along), dot(p, {-along.y, along.x})});
    }
    if (box_around(turned).size().y < box_around(best).size().y) {
      best = std::move(turned);
    }
  }
  return best;
}

Places lay_out_component(const LinkGraph& graph, const std::vector<Index>& nodes,
                         const Context& context) {
  if (nodes.size() == 1) {
    return {Point()};
  }
  const arma::mat lengths = path_lengths(graph, nodes, context);
  std::vector<Places> runs(std::clamp<std::size_t>(1'000'000 / lengths.n_elem, 2, 8));
  std::vector<double> stress(runs.size());
  context.parallel_for(runs.size(), [&](std::size_t run) {
    stress[run] = relax(runs[run], lengths, context.random("network layout", run), context);
  });
  return lying_flat(runs[std::ranges::min_element(stress) - stress.begin()]);
}

/// Fills centred shelves of a width, from the top. Returns the height.
double shelve(std::vector<Places>& pieces, double width) {
  double top = 0;
  double bottom = 0;
  for (std::size_t first = 0, end = 0; first < pieces.size(); first = end) {
    // Lone rows come last. They need little room, unless they are few enough to be named.
    const double share = width / static_cast<double>(pieces.size() - first);
    const bool is_lone = pieces[first].size() == 1;
    const bool are_few = first == 0 || pieces[first - 1].size() > 1;
    const double gap =
        !is_lone ? component_gap
                 : std::clamp(are_few ? share : 0, component_gap / 2, 2.5 * component_gap);
    Point used{-gap, 0};
    for (; end < pieces.size(); ++end) {
      const Point size = box_around(pieces[end]).size();
      const bool starts_lone_rows = pieces[end].size() == 1 && pieces[first].size() > 1;
      if (end > first && (used.x + gap + size.x > width || starts_lone_rows)) {
        break;
      }
      used = {used.x + gap + size.x, std::max(used.y, size.y)};
    }
    double left = -used.x / 2;
    for (std::size_t at = first; at < end; ++at) {
      const Box box = box_around(pieces[at]);
      const Point move{left - box.low.x, top + used.y / 2 - box.middle().y};
      std::ranges::for_each(pieces[at], [&](Point& p) { p = p + move; });
      left += box.size().x + gap;
    }
    bottom = top + used.y;
    top = bottom + gap;
  }
  return bottom;
}

/// Shelves the pieces so that they come out largest on the page, and returns their scale there.
double arrange_on_page(std::vector<Places>& pieces) {
  constexpr Point room{page_width - 2 * page_margin - 70, 900};
  double width = component_gap;
  for (const Places& piece : pieces) {
    width = std::max(width, box_around(piece).size().x);
  }
  double height = shelve(pieces, width);
  for (double wider = 1.03 * width; room.x / wider > std::min(room.x / width, room.y / height);
       wider *= 1.03) {
    if (const double lower = shelve(pieces, wider); lower < height) {
      width = wider;
      height = lower;
    }
  }
  shelve(pieces, width);
  return std::min({room.x / width, room.y / std::max(height, 1.0), 70.0});
}

void push_apart(std::vector<Node>& nodes) {
  constexpr double clearance = 2.5;
  bool moved = true;
  for (int round = 0; round < 200 && moved; ++round) {
    moved = false;
    for (std::size_t a = 0; a < nodes.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const Point apart = nodes[a].place - nodes[b].place;
        const double wanted = nodes[a].radius + nodes[b].radius + clearance;
        if (dot(apart, apart) < wanted * wanted) {
          const double distance = length(apart);
          const Point move =
              0.6 * (wanted + 0.2 - distance) * (distance > 0 ? 1 / distance * apart : Point{1, 0});
          nodes[a].place = nodes[a].place + move;
          nodes[b].place = nodes[b].place - move;
          moved = true;
        }
      }
    }
  }
}

}  // namespace

std::vector<Index> rows_to_draw(std::size_t rows, const std::vector<Link>& links,
                                std::size_t limit) {
  if (rows <= limit) {
    return first_numbers(rows);
  }
  const LinkGraph graph = link_graph(rows, links, [](std::size_t, Index) { return 1.0; });
  std::vector<Index> chosen;
  for (const std::vector<Index>& component : node_components(graph, rows)) {
    if (chosen.size() + component.size() <= limit) {
      chosen.insert(chosen.end(), component.begin(), component.end());
      continue;
    }
    const Index busiest = *std::ranges::max_element(
        component, {}, [&](Index row) { return boost::degree(row, graph); });
    std::vector<std::size_t> order;
    const auto visitor = boost::make_bfs_visitor(boost::write_property(
        boost::identity_property_map(), std::back_inserter(order), boost::on_discover_vertex()));
    std::vector<boost::default_color_type> colours(boost::num_vertices(graph));
    boost::breadth_first_search(graph, busiest, boost::visitor(visitor).color_map(colours.data()));
    std::erase_if(order, [&](std::size_t vertex) { return vertex >= rows; });
    std::copy_n(order.begin(), limit - chosen.size(), std::back_inserter(chosen));
    break;
  }
  std::ranges::sort(chosen);
  return chosen;
}

void lay_out(Network& network, const Context& context) {
  const LinkGraph graph = measured_graph(network);
  const std::vector<std::vector<Index>> components = node_components(graph, network.nodes.size());
  std::vector<Places> pieces;
  for (const std::vector<Index>& nodes : components) {
    context.progress("layout", pieces.size(), components.size());
    pieces.push_back(lay_out_component(graph, nodes, context));
  }
  const double scale = arrange_on_page(pieces);

  const auto busiest = static_cast<double>(std::ranges::max(network.nodes, {}, &Node::edges).edges);
  const double smallest =
      std::clamp(56 / std::sqrt(static_cast<double>(network.nodes.size())), 1.5, 5.0);
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    for (std::size_t at = 0; at < pieces[piece].size(); ++at) {
      Node& node = network.nodes[components[piece][at]];
      node.place = scale * pieces[piece][at] + Point{page_width / 2, 0};
      node.radius =
          smallest * std::sqrt(1 + 6 * static_cast<double>(node.edges) / std::max(busiest, 10.0));
    }
  }
  push_apart(network.nodes);
}

}  // namespace hgl::drawing
