// Reads HIF and xgi-data, which name their nodes and edges in any order.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "data/formats/edge_files.hpp"
#include "data/formats/hif.hpp"
#include "data/formats/json_events.hpp"
#include "support/text/read_text.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using JsonType = JsonToken::Type;

/// Those that the file lists come first, wherever in it their list stands.
class ListedNames {
 public:
  Index add(const std::string& name, std::size_t line) {
    const Index at = seen_.add(name);
    lines_.resize(seen_.words().size(), line);
    return at;
  }
  void list(Index at) { listed_.push_back(at); }
  const std::vector<std::string>& seen() const { return seen_.words(); }

  /// The new number of each name.
  std::vector<Index> places() const {
    std::vector<Index> result(lines_.size(), no_index);
    Index next = 0;
    const auto place = [&](Index at) { result[at] = result[at] == no_index ? next++ : result[at]; };
    std::ranges::for_each(listed_, place);
    for (Index at = 0; at < result.size(); ++at) {
      place(at);
    }
    return result;
  }
  const std::vector<Index>& lines() const { return lines_; }

 private:
  Dictionary seen_;
  std::vector<Index> lines_;
  std::vector<Index> listed_;
};

template <class Item>
std::vector<Item> in_new_order(const std::vector<Item>& items, const std::vector<Index>& places) {
  std::vector<Item> result(items.size());
  for (std::size_t at = 0; at < items.size(); ++at) {
    result[places[at]] = items[at];
  }
  return result;
}

class HypergraphReader : public JsonReader {
 public:
  using JsonReader::JsonReader;

 protected:
  void start_section() {
    if (!sections_.insert(path()[0]).second) {
      fail(in_quotes(path()[0]) + " is given twice");
    }
  }

  Index add_edge(const std::string& name) {
    const Index edge = edges_.add(name, 0);
    weights_.resize(edges_.seen().size(), 1);
    return edge;
  }

  /// A token at or below the attribute whose name stands at `level` of the path.
  void take_attribute(const JsonToken& token, std::size_t level, Index node) {
    if (path().size() == level + 1) {
      attributes_.push_back({node, path()[level], {}, token.type == JsonType::array});
    }
    const bool is_item = path().size() == level + 2 && attributes_.back().is_list;
    if ((path().size() == level + 1 || is_item) && token.is_scalar()) {
      attributes_.back().values.push_back(token.type == JsonType::null ? "" : token.text);
    }
  }

  NamedHypergraph assemble() {
    const std::vector<Index> node_places = nodes_.places();
    const std::vector<Index> edge_places = edges_.places();
    memberships_.renumber(edge_places, node_places);
    for (NodeAttribute& attribute : attributes_) {
      attribute.node = node_places[attribute.node];
    }
    NamedHypergraph result{in_new_order(nodes_.seen(), node_places),
                           in_new_order(edges_.seen(), edge_places),
                           memberships_.gather(in_new_order(weights_, edge_places)),
                           in_new_order(nodes_.lines(), node_places), std::move(attributes_)};
    for (std::size_t edge = 0; edge < result.edge_names.size(); ++edge) {
      const double weight = result.hyperedges.weight(edge);
      if (weight < 0 && result.hyperedges.members(edge).size() != 2) {
        throw InputError({source()},
                         fmt::format("edge {} has the weight {}, but a weight must be 0 "
                                     "or more unless the edge has two members",
                                     in_quotes(result.edge_names[edge]), weight));
      }
    }
    return result;
  }

  std::set<std::string> sections_;
  ListedNames nodes_;
  ListedNames edges_;
  std::vector<double> weights_;
  Memberships memberships_;
  std::vector<NodeAttribute> attributes_;
};

/// A path is the section, "" for its list, a field of the record, and an attribute.
class HifReader final : public HypergraphReader {
 public:
  using HypergraphReader::HypergraphReader;

  NamedHypergraph read(const Context& context, bool has_member_weights, bool reads_signs) {
    parse();
    if (!sections_.contains("incidences")) {
      fail("it lacks 'incidences', which every HIF file needs");
    }
    if (reads_signs) {
      memberships_.read_signs(source(), context);
      negative_line_ = 0;
    }
    if (weighs_nodes_) {
      context.note(source() + " weights its nodes; those weights are not used");
    }
    if (!merged_.empty()) {
      context.note(
          fmt::format("{} writes some ids both as a number and as a string, such as {}; "
                      "the two are merged",
                      source(), merged_));
    }
    if (has_member_weights && negative_line_ > 0) {
      context.note(
          fmt::format("line {} of {} gives a member a negative weight, so every member "
                      "weighs 1; 'directed: true' beside its 'file' reads such members as tails",
                      negative_line_, source()));
    } else if (has_member_weights && weighs_members_) {
      context.note(source() +
                   " weights the members of its hyperedges; to weigh them alike, set "
                   "'member_weights: false' beside its 'file'");
    }
    if (!has_member_weights || negative_line_ > 0) {
      memberships_.drop_weights();
    }
    return assemble();
  }

 private:
  struct Record {
    Index node = no_index;
    Index edge = no_index;
    std::optional<double> weight;
    /// Some libraries keep the weight among the attributes.
    std::optional<double> attribute_weight;
    std::size_t first_attribute = 0;
    Role role = Role::both;
  };

  /// Of one id: 1 for a string, 2 for a number and 3 for both.
  struct Spellings {
    unsigned seen = 0;
    unsigned listed = 0;
  };

  const std::string& section() const { return path()[0]; }

  void take(const JsonToken& token) override {
    const std::size_t depth = path().size();
    if (depth == 0 && token.type != JsonType::object) {
      fail("a HIF file is one JSON object, with 'incidences' in it");
    }
    if (depth == 1) {
      take_section(token);
    } else if (depth == 0 || section() == "metadata") {
      return;
    } else if (depth == 2) {
      expect(token.type == JsonType::object, section(), "a list of objects", token);
      record_ = {.first_attribute = attributes_.size()};
    } else if (depth == 3) {
      take_field(path()[2], token);
    } else if (section() == "nodes") {
      take_attribute(token, 3, no_index);
    } else if (depth == 4 && path()[3] == "weight" && token.is_number()) {
      record_.attribute_weight = token.number;
    }
  }

  void take_section(const JsonToken& token) {
    start_section();
    if (section() == "network-type") {
      expect(token.text == "undirected" || token.text == "directed" || token.text == "asc",
             section(), "undirected, directed or asc", token);
    } else if (section() == "metadata") {
      expect(token.type == JsonType::object, section(), "an object", token);
    } else if (section() == "incidences" || section() == "nodes" || section() == "edges") {
      expect(token.type == JsonType::array, section(), "a list", token);
    } else {
      fail(fmt::format(
          "HIF has no key {}; {}", in_quotes(section()),
          suggest(section(), {"network-type", "metadata", "incidences", "nodes", "edges"})));
    }
  }

  void take_field(const std::string& field, const JsonToken& token) {
    if ((field == "node" && section() != "edges") || (field == "edge" && section() != "nodes")) {
      take_id(field, token);
    } else if (field == "weight") {
      expect(token.is_number(), field, "a number", token);
      record_.weight = token.number;
    } else if (field == "attrs") {
      expect(token.type == JsonType::object, field, "an object", token);
    } else if (field == "direction" && section() == "incidences") {
      expect(token.text == "head" || token.text == "tail", field, "head or tail", token);
      record_.role = token.text == "tail" ? Role::tail : Role::head;
    } else {
      fail(fmt::format("an entry of '{}' cannot have the key {}; move it into 'attrs'", section(),
                       in_quotes(field)));
    }
  }

  void take_id(const std::string& field, const JsonToken& token) {
    const bool is_string = token.type == JsonType::string;
    expect(is_string || token.type == JsonType::integer, field, "a string or an integer", token);
    const bool is_node = field == "node";
    const Index at = is_node ? nodes_.add(token.text, line()) : add_edge(token.text);
    (is_node ? record_.node : record_.edge) = at;
    std::vector<Spellings>& known = is_node ? node_spellings_ : edge_spellings_;
    known.resize(std::max<std::size_t>(known.size(), at + 1));
    const unsigned spelling = is_string ? 1 : 2;
    known[at].seen |= spelling;
    known[at].listed |= section() == "incidences" ? 0 : spelling;
    if (known[at].seen == 3) {
      merged_ = fmt::format("{0} {1} and \"{1}\"", field, token.text);
    }
    if (known[at].listed == 3) {
      fail(merged_ + " are listed apart, but would be one id; rename one of them");
    }
  }

  void finish() override {
    if (path().size() != 2 || section() == "metadata") {
      return;
    }
    const bool lacks_edge = section() != "nodes" && record_.edge == no_index;
    if (lacks_edge || (section() != "edges" && record_.node == no_index)) {
      fail(fmt::format("an entry of '{}' lacks '{}'", section(), lacks_edge ? "edge" : "node"));
    }
    const std::optional<double> weight = record_.weight ? record_.weight : record_.attribute_weight;
    if (section() == "edges") {
      edges_.list(record_.edge);
      weights_[record_.edge] = weight.value_or(weights_[record_.edge]);
    } else if (section() == "nodes") {
      nodes_.list(record_.node);
      weighs_nodes_ = weighs_nodes_ || weight.value_or(1) != 1;
      for (std::size_t at = record_.first_attribute; at < attributes_.size(); ++at) {
        attributes_[at].node = record_.node;
      }
    } else {
      memberships_.add(record_.edge, record_.node, weight.value_or(1), record_.role);
      weighs_members_ = weighs_members_ || weight.value_or(1) != 1;
      negative_line_ = negative_line_ == 0 && weight.value_or(1) < 0 ? line() : negative_line_;
    }
  }

  Record record_;
  std::vector<Spellings> node_spellings_;
  std::vector<Spellings> edge_spellings_;
  std::string merged_;
  bool weighs_nodes_ = false;
  bool weighs_members_ = false;
  std::size_t negative_line_ = 0;
};

/// A path is the section, a node or an edge, and one of its attributes or members.
class XgiDataReader final : public HypergraphReader {
 public:
  using HypergraphReader::HypergraphReader;

  NamedHypergraph read() {
    parse();
    if (!sections_.contains("edge-dict")) {
      fail("it lacks 'incidences', which HIF needs, and 'edge-dict', which xgi-data needs");
    }
    return assemble();
  }

 private:
  void take(const JsonToken& token) override {
    if (path().empty()) {
      return;
    }
    const std::string& section = path()[0];
    const bool is_known =
        section == "node-data" || section == "edge-data" || section == "edge-dict";
    if (is_known && path().size() == 1) {
      start_section();
      expect(token.type == JsonType::object, section, "an object", token);
    } else if (section == "edge-dict") {
      take_members(token);
    } else if (is_known && path().size() == 2) {
      expect(token.type == JsonType::object, path()[1], "an object of attributes", token);
      current_ = section == "node-data" ? nodes_.add(path()[1], line()) : add_edge(path()[1]);
      (section == "node-data" ? nodes_ : edges_).list(current_);
    } else if (section == "node-data") {
      take_attribute(token, 2, current_);
    } else if (is_known && path().size() == 3 && path()[2] == "weight" && token.is_number()) {
      weights_[current_] = token.number;
    }
  }

  void take_members(const JsonToken& token) {
    if (path().size() == 2) {
      expect(token.type == JsonType::array, path()[1], "a list of nodes", token);
      current_ = add_edge(path()[1]);
      return;
    }
    expect(token.type == JsonType::string || token.type == JsonType::integer, path()[1],
           "a list of strings or integers", token);
    memberships_.add(current_, nodes_.add(token.text, line()), 1);
  }

  Index current_ = 0;
};

}  // namespace

NamedHypergraph parse_hif(std::string_view text, const std::string& source, const Context& context,
                          bool has_member_weights, bool reads_signs) {
  const auto has = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
  if (!has("\"incidences\"") && (has("\"edge-dict\"") || has("\"node-data\""))) {
    return XgiDataReader(text, source).read();
  }
  return HifReader(text, source).read(context, has_member_weights, reads_signs);
}

NamedHypergraph read_hif(const Path& file, const Context& context) {
  return parse_hif(read_text(file), file.string(), context);
}

}  // namespace hgl
