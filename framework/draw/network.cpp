// Choosing the rows, edges and colours of a network.
#include "draw/network.hpp"

#include <hgl/explore.hpp>
#include <hgl/sampling.hpp>

#include "draw/svg.hpp"
#include "support/text/text.hpp"

namespace hgl::drawing {
namespace {

/// More would only blacken the page, and slow the layout.
constexpr std::size_t max_corners = 30'000;

/// A task with the chosen edges and nothing else.
Task edges_alone(const Dataset& dataset, const std::string& set) {
  Task task{{{"none", Features(arma::mat(0, dataset.rows()))}}, arma::mat(0, dataset.rows())};
  task.hyperedges = dataset.task.hyperedges;
  task.graphs = dataset.task.graphs;
  std::vector<std::string> known;
  for (NamedEdgeSets* sets : {&task.hyperedges, &task.graphs}) {
    for (const auto& entry : *sets) {
      known.push_back(entry.first);
    }
    std::erase_if(*sets, [&](const auto& entry) { return !set.empty() && entry.first != set; });
  }
  if (known.empty()) {
    throw InputError(
        "the data has no hyperedges or graphs of its own; leave out --edges to draw its labels");
  }
  if (task.hyperedges.empty() && task.graphs.empty()) {
    throw InputError("no hyperedges or graph are called " + in_quotes(set) + "; " +
                     suggest(set, known));
  }
  return task;
}

/// A link for each edge that joins rows, with those as its members.
std::vector<Link> links_of(const Task& task) {
  std::vector<Link> links;
  for (const NamedEdgeSets* sets : {&task.hyperedges, &task.graphs}) {
    for (const auto& [name, set] : *sets) {
      for (std::size_t at = 0; at < set->edges().size(); ++at) {
        const auto [a, b, weight] = set->edges()[at];
        Link link{{std::min(a, b), std::max(a, b)}, std::abs(weight), {}, weight < 0};
        if (set->is_arc(at)) {
          link.roles = {a < b ? Role::tail : Role::head, a < b ? Role::head : Role::tail};
        }
        links.push_back(std::move(link));
      }
      for (std::size_t e = 0; e < set->hyperedge_count(); ++e) {
        links.push_back({{set->members(e).begin(), set->members(e).end()},
                         set->weight(e),
                         {set->roles(e).begin(), set->roles(e).end()}});
      }
    }
  }
  std::erase_if(links,
                [](const Link& link) { return link.members.size() < 2 || link.weight == 0; });
  if (links.empty()) {
    throw InputError("no edge joins two rows, so there is nothing to draw");
  }
  return links;
}

/// Cuts the links down to the drawn rows, merges repeats, and keeps the heaviest that fit.
void set_links(Network& network, const std::vector<Link>& of_rows, const std::vector<Index>& rows,
               const Context& context) {
  struct Merged {
    double weight = 0;
    std::size_t edges = 0;
  };
  using Shape = std::tuple<std::vector<Index>, std::vector<Role>, bool>;
  std::map<Shape, Merged> by_shape;
  for (const Link& link : of_rows) {
    std::vector<Index> members;
    std::vector<Role> roles;
    for (std::size_t at = 0; at < link.members.size(); ++at) {
      if (const auto found = std::ranges::lower_bound(rows, link.members[at]);
          found != rows.end() && *found == link.members[at]) {
        members.push_back(static_cast<Index>(found - rows.begin()));
        roles.push_back(link.roles.empty() ? Role::both : link.roles[at]);
      }
    }
    if (members.size() > 1) {
      if (std::ranges::count(roles, roles[0]) == std::ssize(roles)) {
        roles.clear();  // An arrow needs both of its ends.
      }
      Merged& merged = by_shape[{members, roles, link.is_negative}];
      merged.weight += link.weight;
      ++merged.edges;
    }
  }
  const std::vector<std::pair<Shape, Merged>> distinct(by_shape.begin(), by_shape.end());
  std::mt19937_64 random = context.random("edges to draw");
  std::vector<Index> order = shuffled(first_numbers(distinct.size()), random);
  std::ranges::stable_sort(order, std::greater{},
                           [&](Index at) { return distinct[at].second.weight; });
  std::size_t corners = 0;
  for (const Index at : order) {
    const auto& [shape, merged] = distinct[at];
    const auto& [members, roles, is_negative] = shape;
    corners += members.size();
    if (corners > max_corners) {
      break;
    }
    network.links.push_back({members, merged.weight, roles, is_negative});
    network.drawn_edges += merged.edges;
    for (const Index member : members) {
      network.nodes[member].edges += merged.edges;
    }
  }
}

/// The groups, and the group of each row.
struct Partition {
  std::vector<Group> groups;
  std::vector<Index> of_row;
};

/// Rows with several labels, or none, share a grey group.
Partition by_class(const Dataset& dataset) {
  Partition classes;
  for (const std::string& name : dataset.task.label_names) {
    classes.groups.push_back({printable(name)});
  }
  const auto none = static_cast<Index>(classes.groups.size());
  classes.groups.push_back(
      {dataset.task.multiclass ? "no class" : "no label, or several", 0, true});
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    const arma::uvec positive = arma::find(dataset.task.labels.col(row) > 0);
    classes.of_row.push_back(positive.n_elem == 1 ? static_cast<Index>(positive[0]) : none);
  }
  return classes;
}

Partition by_cluster(const Clustering& clustering) {
  Partition clusters{{}, clustering.of_instance};
  for (std::size_t number = 0; number < clustering.count; ++number) {
    clusters.groups.push_back({"cluster " + std::to_string(number)});
  }
  if (clustering.has_rest) {
    clusters.groups.back() = {"smaller components", 0, true};
  }
  return clusters;
}

/// The largest groups get a colour each, and all others share the grey.
void set_groups(Network& network, Partition partition) {
  for (const Index group : partition.of_row) {
    ++partition.groups[group].rows;
  }
  std::vector<Index> order = first_numbers(partition.groups.size());
  std::erase_if(order, [&](Index at) { return partition.groups[at].rows == 0; });
  std::ranges::stable_sort(order, std::greater{}, [&](Index at) {
    return std::pair(!partition.groups[at].is_grey, partition.groups[at].rows);
  });
  // Those keep the data's order.
  const auto coloured =
      std::ranges::count_if(order, [&](Index at) { return !partition.groups[at].is_grey; });
  std::sort(order.begin(), order.begin() + std::min<std::ptrdiff_t>(coloured, style_count));
  std::vector<std::size_t> place(partition.groups.size());
  for (const Index at : order) {
    if (network.groups.size() <= style_count) {
      network.groups.push_back(partition.groups[at]);
    } else {
      network.groups.back().name = "all others";
      network.groups.back().rows += partition.groups[at].rows;
    }
    network.groups.back().is_grey |= network.groups.size() > style_count;
    place[at] = network.groups.size() - 1;
  }
  for (Node& node : network.nodes) {
    node.group = place[partition.of_row[node.row]];
  }
}

/// Unless a count is asked for, no more than there are colours.
Clustering clusters_to_draw(const Task& task, std::optional<std::size_t> count,
                            const Registry& registry, const Context& context) {
  // The legend says all that its notes would.
  const Context quiet = context.fork(context.seed());
  const Spec spec = explore_spec(registry);
  const Clustering found = cluster(spec, task, count, quiet);
  const std::size_t limit = style_count + (found.has_rest ? 1 : 0);
  return count || found.count <= limit ? found : cluster(spec, task, limit, quiet);
}

Colouring choose_colouring(const Dataset& dataset, const NetworkOptions& options) {
  const bool has_labels = !dataset.task.labels.is_empty() && dataset.task.labels.max() > 0;
  if (options.colouring == Colouring::classes && !has_labels) {
    throw InputError("no row has a class to be coloured by; use --colour cluster");
  }
  if (options.colouring == Colouring::classes && options.clusters) {
    throw InputError("--clusters is for --colour cluster");
  }
  return options.colouring.value_or(has_labels && dataset.task.multiclass && !options.clusters
                                        ? Colouring::classes
                                        : Colouring::clusters);
}

}  // namespace

double Network::crowding() const {
  std::size_t corners = 0;
  for (const Link& link : links) {
    corners += link.members.size();
  }
  return static_cast<double>(corners) / static_cast<double>(nodes.size());
}

Network draw_network(const Dataset& dataset, const NetworkOptions& options,
                     const Registry& registry, const Context& context) {
  if (options.rows < 10 || options.rows > max_nodes) {
    throw InputError("with --edges, --rows must be from 10 to " + std::to_string(max_nodes) +
                     ", not " + std::to_string(options.rows));
  }
  const Task task = edges_alone(dataset, options.set);
  const std::vector<Link> links = links_of(task);
  Network network;
  network.colouring = choose_colouring(dataset, options);
  network.edge_noun = task.hyperedges.empty() ? "edge" : "hyperedge";
  network.all_edges = links.size();
  network.max_names = options.names;

  // The layout uses the clusters too. It never sees the classes, so it cannot flatter them.
  const Clustering clustering = clusters_to_draw(task, options.clusters, registry, context);
  const std::vector<Index> rows = rows_to_draw(dataset.rows(), links, options.rows);
  for (const Index row : rows) {
    network.nodes.push_back({.row = row, .cluster = clustering.of_instance[row]});
  }
  set_links(network, links, rows, context);
  set_groups(network,
             network.colouring == Colouring::clusters ? by_cluster(clustering) : by_class(dataset));
  lay_out(network, context);
  return network;
}

}  // namespace hgl::drawing
