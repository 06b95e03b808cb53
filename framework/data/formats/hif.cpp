// Writes HIF; formats/hypergraph_json.cpp reads it.
#include "data/formats/hif.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "data/cells/spelling.hpp"
#include "data/table/limits.hpp"
#include "data/table/table.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using Json = nlohmann::json;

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
  const bool is_directed = hypergraph.hyperedges.is_directed();
  begin_list(fmt::format("{{\"network-type\": \"{}\",\n \"nodes\": [",
                         is_directed ? "directed" : "undirected"));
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
    const bool has_weights = !hypergraph.hyperedges.member_weights(edge).empty();
    for (const auto& [node, weight, role] : hypergraph.hyperedges.members_of(edge)) {
      const std::string start =
          fmt::format(R"({{"edge": {}, "node": {}{})", edges[edge], nodes.at(node),
                      has_weights ? R"(, "weight": )" + format_number(weight) : "");
      if (role != Role::head) {
        write_entry(start + (is_directed ? R"(, "direction": "tail"})" : "}"));
      }
      if (role != Role::tail && is_directed) {
        write_entry(start + R"(, "direction": "head"})");
      }
    }
  }
  file.write("]}\n");
}

}  // namespace hgl
