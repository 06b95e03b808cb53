// The page of a network: links below nodes below names, then the legend.
#include <fmt/format.h>

#include <hgl/sampling.hpp>

#include "draw/network.hpp"
#include "draw/svg.hpp"
#include "support/text/text.hpp"

namespace hgl::drawing {
namespace {

constexpr LabelStyle grey_style{"#a6a6a6", "#777777", "none"};
constexpr const char* negative_ink = "#333333";

const LabelStyle& group_style(const Network& network, std::size_t group) {
  return network.groups[group].is_grey ? grey_style : style_of(group);
}

/// Names from bibliographies spell their accents as TeX does: \'e, \'{e}, \c{c}.
std::string with_accents(std::string name) {
  static const std::map<char, const char*> marks{{'`', "\u0300"}, {'\'', "\u0301"},
                                                 {'^', "\u0302"}, {'~', "\u0303"},
                                                 {'"', "\u0308"}, {'c', "\u0327"}};
  for (std::size_t at = 0; (at = name.find('\\', at)) != std::string::npos && at + 2 < name.size();
       ++at) {
    const bool is_braced = name[at + 2] == '{' && at + 4 < name.size() && name[at + 4] == '}';
    const char letter = name[at + (is_braced ? 3 : 2)];
    const auto mark = marks.find(name[at + 1]);
    const bool is_letter = (letter >= 'A' && letter <= 'Z') || (letter >= 'a' && letter <= 'z');
    if (mark != marks.end() && is_letter && (is_braced || mark->first != 'c')) {
      name.replace(at, is_braced ? 5 : 3, letter + std::string(mark->second));
    }
  }
  return name;
}

std::string row_name(const Dataset& dataset, Index row) {
  const bool has_title = !dataset.titles.empty() && !dataset.titles[row].empty();
  return printable(has_title ? with_accents(dataset.titles[row]) : dataset.id(row));
}

/// A directed link's tails or heads. Those of any other link are all its members.
std::vector<Index> side_of(const Link& link, Role role) {
  std::vector<Index> side;
  for (std::size_t at = 0; at < link.members.size(); ++at) {
    if (link.roles.empty() || link.roles[at] == role || link.roles[at] == Role::both) {
      side.push_back(link.members[at]);
    }
  }
  return side;
}

/// That of the group which holds most of its tails, if one does.
const char* link_colour(const Network& network, const Link& link) {
  const std::vector<Index> tails = side_of(link, Role::tail);
  std::vector<std::size_t> counts(network.groups.size());
  for (const Index member : tails) {
    const std::size_t group = network.nodes[member].group;
    if (2 * ++counts[group] > tails.size()) {
      return group_style(network, group).colour;
    }
  }
  return grey_style.ink;
}

/// Lines that leave the tails, pass through one point and fan out to the heads; and their tips.
std::pair<std::string, std::string> arrow_paths(const Network& network, const Link& link,
                                                double tip_size) {
  const auto middle_of = [&](Role role) {
    const std::vector<Index> side = side_of(link, role);
    Point middle;
    for (const Index member : side) {
      middle = middle + 1 / static_cast<double>(side.size()) * network.nodes[member].place;
    }
    return middle;
  };
  const Point span = middle_of(Role::head) - middle_of(Role::tail);
  // Off to one side, so that two arrows which run opposite ways stay apart.
  const Point hub = middle_of(Role::tail) + 0.5 * span + 0.06 * Point{span.y, -span.x};
  const Point before = hub - 0.25 * span;
  const Point beyond = hub + 0.25 * span;
  std::string lines;
  std::string tips;
  for (const Index tail : side_of(link, Role::tail)) {
    lines += "M" + coordinates(network.nodes[tail].place) + "Q" + coordinates(before) + " " +
             coordinates(hub);
  }
  for (const Index head : side_of(link, Role::head)) {
    const Node& node = network.nodes[head];
    const Point back = 1 / std::max(length(beyond - node.place), 1e-9) * (beyond - node.place);
    const Point tip = node.place + (node.radius + 1) * back;
    const Point base = tip + tip_size * back;
    const Point across = 0.36 * tip_size * Point{back.y, -back.x};
    lines += "M" + coordinates(hub) + "Q" + coordinates(beyond) + " " + coordinates(base);
    tips += "M" + coordinates(tip) + "L" + coordinates(base + across) + "L" +
            coordinates(base - across) + "Z";
  }
  if (link.members.size() > 2) {
    // A diamond tells the meeting point from a crossing.
    tips += fmt::format("M{0}m0 -{1:.1f}l{1:.1f} {1:.1f} -{1:.1f} {1:.1f} -{1:.1f} -{1:.1f}Z",
                        coordinates(hub), 0.4 * tip_size);
  }
  return {lines, tips};
}

/// A shape with a corner at each member, and sides that bow inwards. A hull would take in rows
/// that are no members, and hide those that are.
std::string link_path(const Network& network, const Link& link) {
  std::vector<Point> corners;
  Point middle;
  for (const Index member : link.members) {
    corners.push_back(network.nodes[member].place);
    middle = middle + 1 / static_cast<double>(link.members.size()) * corners.back();
  }
  if (corners.size() == 2) {
    return "M" + coordinates(corners[0]) + "L" + coordinates(corners[1]);
  }
  std::ranges::stable_sort(corners, {},
                           [&](Point p) { return std::atan2(p.y - middle.y, p.x - middle.x); });
  Point from = corners.back();
  std::string path = "M" + coordinates(from);
  for (const Point to : corners) {
    const Point side = 0.5 * (from + to);
    const double bow =
        std::min(0.5, 0.3 * length(to - from) / std::max(length(middle - side), 1.0));
    path += "Q" + coordinates(side + bow * (middle - side)) + " " + coordinates(to);
    from = to;
  }
  return path + "Z";
}

void add_links(Element parent, const Network& network, const Dataset& dataset) {
  // The more links meet at a node, the fainter and finer each is.
  const double crowding = std::max(1.0, network.crowding() / 5);
  std::vector<double> weights;
  for (const Link& link : network.links) {
    weights.push_back(link.weight);
  }
  const double usual = weights.empty() ? 1 : arma::median(arma::vec(weights));
  const double width =
      std::min(1.2, 0.45 + 7 / std::sqrt(static_cast<double>(network.nodes.size())));
  // The layer's own opacity keeps even a pile of links paler than the nodes on it.
  const Element layer =
      parent.add("g", {{"id", "edges"},
                       {"opacity", 0.62},
                       {"stroke-linecap", "round"},
                       {"fill-opacity", std::max(0.02, 0.2 / crowding)},
                       {"stroke-opacity", std::max(0.08, std::pow(crowding, -0.7))}});
  std::vector<Index> order = first_numbers(network.links.size());
  std::ranges::stable_sort(order, std::greater{},
                           [&](Index at) { return network.links[at].members.size(); });
  for (const Index at : order) {
    const Link& link = network.links[at];
    const auto names_of = [&](Role role) {
      std::vector<std::string> names;
      for (const Index member : side_of(link, role)) {
        names.push_back(row_name(dataset, network.nodes[member].row));
      }
      return list_names(names, 12);
    };
    const bool is_arrow = !link.roles.empty();
    const char* colour = link.is_negative ? negative_ink : link_colour(network, link);
    const double thickness = width * std::clamp(std::sqrt(link.weight / usual), 0.5, 4.0) *
                             (link.members.size() > 2 && !is_arrow ? 0.7 : 1);
    const auto [lines, tips] = is_arrow
                                   ? arrow_paths(network, link, 3 + 5 * std::max(width, thickness))
                                   : std::pair(link_path(network, link), std::string());
    const Element path = layer.add("path", {{"d", lines},
                                            {"fill", is_arrow ? "none" : colour},
                                            {"stroke", colour},
                                            {"stroke-width", thickness}});
    path.set_title(names_of(Role::tail) + (is_arrow ? " → " + names_of(Role::head) : "") +
                   (link.is_negative ? " (negative)" : ""));
    if (link.is_negative) {
      path.set({{"stroke-dasharray", fmt::format("{:.1f}", 2 + 2 * thickness)}});
    }
    if (is_arrow) {
      layer.add("path",
                {{"d", tips}, {"fill", colour}, {"fill-opacity", std::max(0.3, 1 / crowding)}});
    }
  }
}

void add_nodes(Element parent, const Network& network, const Dataset& dataset) {
  const Element layer =
      parent.add("g", {{"id", "rows"}, {"stroke", "#fff"}, {"stroke-width", 0.9}});
  for (const Node& node : network.nodes) {
    layer
        .add("circle", {{"cx", node.place.x},
                        {"cy", node.place.y},
                        {"r", node.radius},
                        {"fill", group_style(network, node.group).colour}})
        .set_title(row_name(dataset, node.row) + ": " + network.groups[node.group].name);
  }
}

struct NameSpot {
  Box box;
  /// From the node's rim.
  double reach = 0;
};

constexpr double beside_node = 2;

/// The place near a node where a text covers no node or other text, and is furthest from the nodes
/// that it could be taken for.
std::optional<NameSpot> free_spot(const Network& network, const Node& node, Point half,
                                  const std::vector<Box>& taken) {
  static constexpr std::array<Point, 8> sides{
      {{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}};
  std::optional<NameSpot> best;
  double best_room = 0.5;
  for (const double reach : {beside_node, 14.0, 26.0, 40.0}) {
    for (const Point side : sides) {
      const Point touch = node.place + (node.radius + reach) / length(side) * side;
      const Point middle = touch + Point{side.x * half.x, side.y * half.y};
      const Box box{middle - half, middle + half};
      double room = 8;
      for (const Node& other : network.nodes) {
        room = &other == &node ? room : std::min(room, box.distance(other.place) - other.radius);
      }
      const Box padded{box.low - Point{4, 1}, box.high + Point{4, 1}};
      if (room > best_room && padded.low.x > 0 && padded.high.x < page_width &&
          std::ranges::none_of(taken, [&](const Box& other) { return other.meets(padded); })) {
        best = {box, reach};
        best_room = room;
      }
    }
    if (best) {
      break;
    }
  }
  return best;
}

/// Names the busiest rows that there is room for, and returns the boxes of the names.
std::vector<Box> add_row_names(Element parent, const Network& network, const Dataset& dataset) {
  const bool is_small = network.nodes.size() <= 120;
  const std::size_t usual = dataset.ids.empty() ? 0 : 30;
  const std::size_t limit = network.max_names.value_or(is_small ? network.nodes.size() : usual);
  const double size = is_small ? 11 : 10;
  const double leading = 1.05 * size;
  const Attributes font{{"font-size", size}, {"text-anchor", "middle"}};
  // A white copy below each name keeps it readable on the links.
  const Element halos = parent.add("g", font).set({{"fill", "#fff"},
                                                   {"stroke", "#fff"},
                                                   {"stroke-width", 3},
                                                   {"opacity", 0.8},
                                                   {"aria-hidden", "true"}});
  const Element names = parent.add("g", font).set({{"id", "names"}});
  std::vector<Index> order = first_numbers(network.nodes.size());
  std::ranges::stable_sort(order, std::greater{},
                           [&](Index at) { return network.nodes[at].edges; });
  std::vector<Box> taken;
  for (std::size_t at = 0; at < order.size() && at / 2 < limit && taken.size() < limit; ++at) {
    const Node& node = network.nodes[order[at]];
    const std::vector<std::string> lines =
        wrap_to_width(row_name(dataset, node.row), size, 10.5 * size, 3);
    Point half{0, leading * static_cast<double>(lines.size()) / 2};
    for (const std::string& line : lines) {
      half.x = std::max(half.x, 0.47 * text_width(std::string(trim(line)), size) + 1);
    }
    const std::optional<NameSpot> spot = free_spot(network, node, half, taken);
    if (!spot) {
      continue;
    }
    taken.push_back(spot->box);
    Point base{spot->box.middle().x, spot->box.low.y + 0.85 * size};
    for (const std::string& line : lines) {
      halos.add_text(base, std::string(trim(line)));
      names.add_text(base, std::string(trim(line)));
      base.y += leading;
    }
    if (spot->reach > beside_node) {
      const std::string path =
          "M" + coordinates(node.place) + "L" + coordinates(spot->box.nearest(node.place));
      names.add("path", {{"d", path}, {"stroke", "#222"}, {"stroke-width", 0.6}});
    }
  }
  return taken;
}

/// In centred lines from `top` down. Returns where they end.
double add_legend(Element parent, const Network& network, double top) {
  constexpr double size = 12.5;
  constexpr double beside_text = 30;
  std::vector<std::string> texts;
  for (const Group& group : network.groups) {
    texts.push_back(cut_to_width(group.name, size, 220) + " (" + counted(group.rows, "row") + ")");
  }
  double all = 0;
  for (const std::string& text : texts) {
    all += text_width(text, size) + beside_text;
  }
  const double room = page_width - 2 * page_margin;
  const double even = all / std::ceil(all / (room - 60));
  const Element layer = parent.add("g", {{"id", "legend"}, {"font-size", size}});
  for (std::size_t first = 0, end = 0; first < texts.size(); first = end) {
    double width = 0;
    while (end < texts.size() && width < even &&
           width + text_width(texts[end], size) + beside_text < room) {
      width += text_width(texts[end++], size) + beside_text;
    }
    top += 20;
    for (double left = (page_width - width) / 2 + 8; first < end; ++first) {
      layer.add("circle", {{"cx", left + 5},
                           {"cy", top - 4.5},
                           {"r", 5},
                           {"fill", group_style(network, first).colour}});
      layer.add_text({left + 15, top}, texts[first]);
      left += text_width(texts[first], size) + beside_text;
    }
  }
  return top;
}

std::string network_caption(const Network& network, const Dataset& dataset) {
  const auto part = [](std::size_t drawn, std::size_t all, const std::string& noun) {
    return (drawn < all ? fmt::format("{} of its ", drawn) : "") + counted(all, noun);
  };
  const auto any_link = [&](const auto& holds) {
    return std::ranges::any_of(network.links, holds);
  };
  const bool has_shapes = any_link([](const Link& link) { return link.members.size() > 2; });
  std::string key;
  if (any_link([](const Link& link) { return link.roles.empty(); })) {
    key += has_shapes
               ? " A hyperedge of two is a line, and a larger one is a shape with a corner at "
                 "each member."
               : " A line joins two rows.";
  }
  if (any_link([](const Link& link) { return !link.roles.empty(); })) {
    key += " Arrows lead from tails to heads, in the colour of the tails.";
  }
  if (any_link([](const Link& link) { return link.is_negative; })) {
    key += " Negative edges are dashed.";
  }
  return fmt::format(
      "Data: {}; {} and {}{}. A dot is a row, coloured by {}, and larger the more {}s it is in.{}",
      printable(dataset.name), part(network.nodes.size(), dataset.rows(), "row"),
      part(network.drawn_edges, network.all_edges, network.edge_noun),
      has_shapes ? " of two or more" : "",
      network.colouring == Colouring::classes ? "class" : "spectral cluster", network.edge_noun,
      key);
}

}  // namespace

std::string to_svg(const Network& network, const Dataset& dataset) {
  Page page("The " + network.edge_noun + "s of " + printable(dataset.name));
  add_links(page.body(), network, dataset);
  add_nodes(page.body(), network, dataset);
  Box picture;
  for (const Box& name : add_row_names(page.body(), network, dataset)) {
    picture.take_in(name.low);
    picture.take_in(name.high);
  }
  for (const Node& node : network.nodes) {
    picture.take_in(node.place - Point{0, node.radius});
    picture.take_in(node.place + Point{0, node.radius});
  }
  const double bottom = add_legend(page.body(), network, picture.high.y + 10);
  return page.finish(picture.low.y, bottom + 2, network_caption(network, dataset));
}

}  // namespace hgl::drawing
