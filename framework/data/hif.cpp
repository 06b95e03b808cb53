// HIF is read as a stream of events, so that errors know their line and no tree is built.
#include "data/hif.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "data/spelling.hpp"
#include "data/table.hpp"

namespace hgl {
namespace {

using Json = nlohmann::json;

/// Lets the reader see how far the parser has come.
class TextCursor : public std::streambuf {
 public:
  explicit TextCursor(std::string_view text) {
    char* first = const_cast<char*>(text.data());
    setg(first, first, first + text.size());
  }

  /// The line of the last character that was read.
  std::size_t line() const {
    return 1 + std::count(eback(), gptr() - (gptr() > eback() ? 1 : 0), '\n');
  }
};

/// A JSON value as far as the schema cares.
struct HifToken {
  enum class Type { object, array, string, integer, fraction, other };

  Type type = Type::other;
  std::string text = {};
  double number = 0;

  bool is_number() const { return type == Type::integer || type == Type::fraction; }
};

/// The levels are: the file (1), a list (2), a record (3) and its attributes (4).
class HifReader final : public nlohmann::json_sax<Json> {
 public:
  HifReader(std::string_view text, std::string source)
      : cursor_(text), source_(std::move(source)) {}

  NamedHypergraph read(const Context& context) {
    std::istream stream(&cursor_);
    Json::sax_parse(stream, this);
    if (!sections_.contains("incidences")) {
      fail("it lacks 'incidences', which every HIF file needs");
    }
    if (directed_) {
      context.note(source_ + " is directed; it is read as undirected");
    }
    if (weights_ignored_) {
      context.note(source_ + " weights nodes or incidences; only the weights of edges are used");
    }
    return assemble();
  }

  bool null() override { return take({Type::other, "null"}); }
  bool boolean(bool value) override { return take({Type::other, value ? "true" : "false"}); }
  bool binary(binary_t& /*bytes*/) override { return take({}); }
  bool string(string_t& text) override { return take({Type::string, std::move(text)}); }
  bool number_integer(number_integer_t value) override {
    return take({Type::integer, std::to_string(value), static_cast<double>(value)});
  }
  bool number_unsigned(number_unsigned_t value) override {
    return take({Type::integer, std::to_string(value), static_cast<double>(value)});
  }
  bool number_float(number_float_t value, const string_t& text) override {
    const bool whole = value == std::floor(value);
    return take({whole ? Type::integer : Type::fraction,
                 whole && std::abs(value) < 1e15 ? number_as_name(value) : text, value});
  }

  bool start_object(std::size_t /*size*/) override { return open({Type::object, "an object"}); }
  bool start_array(std::size_t /*size*/) override { return open({Type::array, "a list"}); }
  bool end_array() override { return close(); }
  bool end_object() override {
    if (depth_ == 3 && section_ != "metadata") {
      end_record();
    }
    return close();
  }

  bool key(string_t& name) override {
    if (depth_ == 1) {
      section_ = name;
      if (!sections_.insert(name).second) {
        fail(in_quotes(name) + " is given twice");
      }
    } else if (depth_ == 3) {
      field_ = name;
    } else if (depth_ == 4) {
      attribute_ = name;
    }
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view what = error.what();
    const std::size_t cause = what.find(" - ");
    fail("this is not valid JSON: " +
         printable(
             what.substr(cause == std::string_view::npos ? what.find(' ') + 1 : cause + 3, 200)));
  }

 private:
  using Type = HifToken::Type;

  struct Record {
    std::optional<std::string> node;
    std::optional<std::string> edge;
    std::optional<double> weight;
    /// Some libraries keep an edge's weight among its attributes.
    std::optional<double> attribute_weight;
  };

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError({source_, cursor_.line()}, cause);
  }

  void expect(bool holds, std::string_view name, std::string_view need,
              const HifToken& token) const {
    if (!holds) {
      fail(fmt::format("'{}' must be {}, not {}", name, need,
                       token.type == Type::string ? in_quotes(token.text) : token.text));
    }
  }

  bool open(const HifToken& token) {
    take(token);
    if (++depth_ > limits::nesting) {
      fail(fmt::format("it nests deeper than the limit of {}", limits::nesting));
    }
    return true;
  }

  bool close() {
    --depth_;
    return true;
  }

  bool take(const HifToken& token) {
    if (depth_ == 0 && token.type != Type::object) {
      fail("a HIF file is one JSON object, with 'incidences' in it");
    }
    if (depth_ == 1) {
      take_section(token);
    } else if (depth_ == 0 || section_ == "metadata") {
      return true;
    } else if (depth_ == 2) {
      expect(token.type == Type::object, section_, "a list of objects", token);
      record_ = {};
    } else if (depth_ == 3) {
      take_field(token);
    } else if (depth_ == 4 && attribute_ == "weight" && token.is_number()) {
      record_.attribute_weight = token.number;
    }
    return true;
  }

  void take_section(const HifToken& token) {
    if (section_ == "network-type") {
      directed_ = directed_ || token.text == "directed";
      expect(token.text == "undirected" || token.text == "directed" || token.text == "asc",
             section_, "undirected, directed or asc", token);
    } else if (section_ == "metadata") {
      expect(token.type == Type::object, section_, "an object", token);
    } else if (section_ == "incidences" || section_ == "nodes" || section_ == "edges") {
      expect(token.type == Type::array, section_, "a list", token);
    } else {
      fail(fmt::format(
          "HIF has no key {}; {}", in_quotes(section_),
          suggest(section_, {"network-type", "metadata", "incidences", "nodes", "edges"})));
    }
  }

  void take_field(const HifToken& token) {
    if ((field_ == "node" && section_ != "edges") || (field_ == "edge" && section_ != "nodes")) {
      expect(token.type == Type::string || token.type == Type::integer, field_,
             "a string or an integer", token);
      (field_ == "node" ? record_.node : record_.edge) = token.text;
    } else if (field_ == "weight") {
      expect(token.is_number(), field_, "a number", token);
      record_.weight = token.number;
    } else if (field_ == "attrs") {
      expect(token.type == Type::object, field_, "an object", token);
    } else if (field_ == "direction" && section_ == "incidences") {
      expect(token.text == "head" || token.text == "tail", field_, "head or tail", token);
      directed_ = true;
    } else {
      fail(fmt::format("an entry of '{}' cannot have the key {}; move it into 'attrs'", section_,
                       in_quotes(field_)));
    }
  }

  void end_record() {
    const bool lacks_edge = section_ != "nodes" && !record_.edge;
    if (lacks_edge || (section_ != "edges" && !record_.node)) {
      fail(fmt::format("an entry of '{}' lacks '{}'", section_, lacks_edge ? "edge" : "node"));
    }
    const Index node = record_.node ? nodes_.add(*record_.node) : no_index;
    const Index edge = record_.edge ? edges_.add(*record_.edge) : no_index;
    weights_.resize(edges_.words().size(), 1);
    if (section_ == "edges") {
      listed_edges_.push_back(edge);
      weights_[edge] = record_.weight.value_or(record_.attribute_weight.value_or(weights_[edge]));
      if (weights_[edge] < 0) {
        fail(fmt::format("edge {} has the weight {}, but a weight must be 0 or more",
                         in_quotes(edges_.words()[edge]), weights_[edge]));
      }
      return;
    }
    weights_ignored_ = weights_ignored_ || record_.weight.value_or(1) != 1;
    if (section_ == "nodes") {
      listed_nodes_.push_back(node);
    } else {
      incidences_.emplace_back(edge, node);
    }
  }

  /// New numbers that put the listed names first, wherever in the file their list stands.
  static std::vector<Index> listed_first(const Dictionary& seen, const std::vector<Index>& listed,
                                         std::vector<std::string>& names) {
    std::vector<Index> places(seen.words().size(), no_index);
    const auto place = [&](Index at) {
      if (places[at] == no_index) {
        places[at] = names.size();
        names.push_back(seen.words()[at]);
      }
    };
    std::for_each(listed.begin(), listed.end(), place);
    for (Index at = 0; at < places.size(); ++at) {
      place(at);
    }
    return places;
  }

  NamedHypergraph assemble() const {
    NamedHypergraph result;
    const std::vector<Index> node_places = listed_first(nodes_, listed_nodes_, result.node_names);
    const std::vector<Index> edge_places = listed_first(edges_, listed_edges_, result.edge_names);
    std::vector<std::vector<Index>> members(edge_places.size());
    for (const auto& [edge, node] : incidences_) {
      members[edge_places[edge]].push_back(node_places[node]);
    }
    for (std::size_t edge = 0; edge < members.size(); ++edge) {
      result.hyperedges.add_hyperedge(members[edge],
                                      weights_[edges_.find(result.edge_names[edge])]);
    }
    return result;
  }

  TextCursor cursor_;
  std::string source_;
  std::size_t depth_ = 0;
  std::set<std::string> sections_;
  std::string section_;
  std::string field_;
  std::string attribute_;
  Record record_;
  Dictionary nodes_;
  Dictionary edges_;
  std::vector<Index> listed_nodes_;
  std::vector<Index> listed_edges_;
  std::vector<double> weights_;
  std::vector<std::pair<Index, Index>> incidences_;
  bool directed_ = false;
  bool weights_ignored_ = false;
};

/// The names as JSON values; those that are row numbers stay numbers.
std::vector<std::string> hif_names(const std::vector<std::string>& names, std::string_view what) {
  Dictionary distinct;
  std::vector<std::string> values;
  for (const std::string& name : names) {
    if (distinct.add(name) != values.size()) {
      throw InputError(fmt::format("two {} are named {}, so HIF could not tell them apart", what,
                                   in_quotes(name)));
    }
    const std::optional<std::size_t> number = read_count(name);
    values.push_back(number && *number < limits::rows && std::to_string(*number) == name
                         ? name
                         : Json(name).dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  return values;
}

}  // namespace

NamedHypergraph parse_hif(std::string_view text, const std::string& source,
                          const Context& context) {
  return HifReader(text, source).read(context);
}

NamedHypergraph read_hif(const Path& file, const Context& context) {
  return parse_hif(read_text(file), file.string(), context);
}

void write_hif(const NamedHypergraph& hypergraph, OutputFile& file) {
  const std::vector<std::string> nodes = hif_names(hypergraph.node_names, "nodes");
  const std::vector<std::string> edges = hif_names(hypergraph.edge_names, "edges");
  std::string_view separator;
  const auto begin_list = [&](std::string_view text) {
    file.write(text);
    separator = "\n  ";
  };
  const auto write_entry = [&](const std::string& entry) {
    file.write(std::exchange(separator, ",\n  "));
    file.write(entry);
  };
  begin_list("{\"network-type\": \"undirected\",\n \"nodes\": [");
  for (const std::string& node : nodes) {
    write_entry(fmt::format(R"({{"node": {}}})", node));
  }
  begin_list("],\n \"edges\": [");
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    write_entry(fmt::format(R"({{"edge": {}, "weight": {}}})", edges[edge],
                            format_number(hypergraph.hyperedges.weight(edge))));
  }
  begin_list("],\n \"incidences\": [");
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    for (const Index node : hypergraph.hyperedges.members(edge)) {
      write_entry(fmt::format(R"({{"edge": {}, "node": {}}})", edges[edge], nodes.at(node)));
    }
  }
  file.write("]}\n");
}

}  // namespace hgl
