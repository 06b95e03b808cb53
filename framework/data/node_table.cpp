// The attributes of a hypergraph's nodes, as columns and as titles.
#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <set>

#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/hif.hpp"
#include "data/memory_table.hpp"

namespace hgl {
namespace {

using AttributeCells = std::vector<const NodeAttribute*>;

/// By number, if the nodes are 0 to n − 1 or 1 to n, so that they line up with a matrix.
std::vector<Index> row_of_each_node(const std::vector<std::string>& names) {
  const std::size_t first = std::ranges::count(names, "0") > 0 ? 0 : 1;
  std::vector<Index> rows;
  for (const std::string& name : names) {
    const std::size_t number = read_count(name).value_or(no_index);
    if (number - first >= names.size() || std::to_string(number) != name) {
      return first_numbers(names.size());
    }
    rows.push_back(number - first);
  }
  return rows;
}

/// The length of the lists, if they are vectors of numbers and not sets of codes; else 0.
std::size_t vector_length(const AttributeCells& cells) {
  std::size_t length = 0;
  bool is_no_set = false;
  for (const NodeAttribute* cell : cells) {
    const std::vector<std::string>& values = cell->values;
    if (!cell->is_list && (values.empty() || values.front().empty())) {
      continue;
    }
    const auto is_number = [](const auto& value) { return value.empty() || parse_number(value); };
    if (!cell->is_list || (length > 0 && values.size() != length) || values.empty() ||
        !std::ranges::all_of(values, is_number)) {
      return 0;
    }
    length = values.size();
    is_no_set =
        is_no_set ||
        !std::ranges::all_of(values, [](auto& value) { return read_count(value).has_value(); }) ||
        std::set(values.begin(), values.end()).size() < length;
  }
  return is_no_set ? length : 0;
}

std::string as_list_cell(const std::vector<std::string>& values) {
  std::string cell;
  for (const std::string& value : values) {
    cell.append(cell.empty() ? "" : ";").append(value);
  }
  return cell;
}

}  // namespace

Table node_table(const NamedHypergraph& hypergraph, const std::string& source) {
  Dictionary names;
  std::vector<AttributeCells> by_name;
  for (const NodeAttribute& attribute : hypergraph.attributes) {
    const Index at = names.add(attribute.name);
    by_name.resize(names.words().size());
    by_name[at].push_back(&attribute);
  }
  const std::vector<Index> rows = row_of_each_node(hypergraph.node_names);
  std::vector<std::size_t> lengths;
  double width = 1;
  for (const AttributeCells& cells : by_name) {
    width += std::max<std::size_t>(lengths.emplace_back(vector_length(cells)), 1);
  }
  require_memory(48.0 * width * rows.size(), "the attributes of " + source);

  std::vector<MemoryColumn> columns;
  std::vector<std::string> families(1);
  std::vector<std::string> ids(rows.size());
  std::vector<Index> lines(rows.size());
  for (Index node = 0; node < rows.size(); ++node) {
    ids[rows[node]] = hypergraph.node_names[node];
    lines[rows[node]] = hypergraph.node_lines[node];
  }
  columns.push_back({names.find("node") == no_index ? "node" : "node id", std::move(ids)});
  for (Index at = 0; at < by_name.size(); ++at) {
    const std::string& name = names.words()[at];
    for (std::size_t item = 0; item < std::max<std::size_t>(lengths[at], 1); ++item) {
      std::vector<std::string> texts(rows.size());
      for (const NodeAttribute* cell : by_name[at]) {
        texts[rows[cell->node]] =
            lengths[at] > 0 && cell->is_list ? cell->values[item] : as_list_cell(cell->values);
      }
      columns.push_back(
          {lengths[at] > 0 ? fmt::format("{}[{}]", name, item) : name, std::move(texts)});
      families.push_back(lengths[at] > 0 ? name : "");
    }
  }
  Table table = memory_table(source, std::move(columns));
  for (std::size_t column = 0; column < families.size(); ++column) {
    table.columns[column].hierarchy = families[column];
  }
  table.locate = [source, lines](std::size_t row, std::size_t) {
    return Location{source, lines[row]};
  };
  return table;
}

std::vector<std::string> node_titles(const NamedHypergraph& hypergraph) {
  std::vector<std::string> titles;
  // The best comes last.
  for (const std::string_view key : {"fullname", "name", "label"}) {
    for (const NodeAttribute& attribute : hypergraph.attributes) {
      if (!attribute.is_list && attribute.values.size() == 1 && lowercase(attribute.name) == key &&
          !attribute.values.front().empty() && !parse_number(attribute.values.front())) {
        titles.resize(hypergraph.node_names.size());
        titles[attribute.node] = attribute.values.front();
      }
    }
  }
  return titles;
}

}  // namespace hgl
