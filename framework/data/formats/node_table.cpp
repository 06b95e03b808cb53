// The attributes of a hypergraph's nodes, as columns and as titles.
#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "data/formats/hif.hpp"
#include "data/table/table.hpp"
#include "support/system/memory.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"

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
std::size_t vector_length(const AttributeCells& cells, bool may_be_codes) {
  std::size_t length = 0;
  bool is_no_set = !may_be_codes;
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

/// A list stays in JSON, which keeps its items apart whatever they hold.
std::vector<std::string> attribute_texts(const AttributeCells& cells,
                                         const std::vector<Index>& rows, bool are_labels) {
  const bool holds_lists = std::ranges::any_of(cells, [](const NodeAttribute* cell) {
    return cell->is_list && !cell->values.empty() &&
           (cell->values.size() > 1 || cell->values[0].find_first_of(",;|") != std::string::npos);
  });
  std::vector<std::string> texts(
      rows.size(), are_labels && std::ranges::any_of(cells, &NodeAttribute::is_list) ? "?" : "");
  for (const NodeAttribute* cell : cells) {
    std::vector<std::string> values = cell->values;
    std::erase(values, "");
    if (!values.empty()) {
      texts[rows[cell->node]] = holds_lists ? nlohmann::json(values).dump() : values.front();
    } else if (cell->is_list) {
      texts[rows[cell->node]] = "";
    }
  }
  return texts;
}

}  // namespace

Table node_table(const NamedHypergraph& hypergraph, const std::string& source,
                 const std::function<bool(const std::string&)>& keeps_text, const Value& labels) {
  Dictionary names;
  std::vector<AttributeCells> by_name;
  for (const NodeAttribute& attribute : hypergraph.attributes) {
    const Index at = names.add(attribute.name);
    by_name.resize(names.words().size());
    by_name[at].push_back(&attribute);
  }
  const std::vector<Index> rows = row_of_each_node(hypergraph.node_names);
  std::vector<std::size_t> lengths;
  std::size_t width = 1;
  for (Index at = 0; at < by_name.size(); ++at) {
    lengths.push_back(vector_length(by_name[at], keeps_text && keeps_text(names.words()[at])));
    width += std::max<std::size_t>(lengths.back(), 1);
  }
  require_memory(48.0 * width * rows.size(), "the attributes of " + source);

  Table table{.source = source, .id_column = 0};
  arma::mat cells(width, rows.size());
  const auto add_column = [&](Column column, const std::vector<std::string>& texts) {
    Dictionary levels;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      // JSON has null for a gap, so NA is a name.
      const std::string text = composed(texts[row]);
      const bool is_gap = !table.columns.empty() && text != "NA" && means_unknown(text);
      cells(table.columns.size(), row) =
          text.empty() ? blank_cell : (is_gap ? unknown_cell : levels.add(text));
    }
    column.type = Column::Type::words;
    column.levels = levels.words();
    table.columns.push_back(std::move(column));
  };
  std::vector<std::string> ids(rows.size());
  std::vector<Index> lines(rows.size());
  for (Index node = 0; node < rows.size(); ++node) {
    ids[rows[node]] = hypergraph.node_names[node];
    lines[rows[node]] = hypergraph.node_lines[node];
  }
  add_column({names.find("node") == no_index ? "node" : "node id"}, ids);
  for (Index at = 0; at < by_name.size(); ++at) {
    const std::string& name = names.words()[at];
    if (lengths[at] == 0) {
      add_column({name}, attribute_texts(by_name[at], rows,
                                         labels.str() == Value(name).str() ||
                                             labels.str() == Value::list({name}).str()));
    }
    for (std::size_t item = 0; item < lengths[at]; ++item) {
      std::vector<std::string> texts(rows.size());
      for (const NodeAttribute* cell : by_name[at]) {
        texts[rows[cell->node]] = cell->is_list ? cell->values[item] : "";
      }
      add_column({.name = fmt::format("{}[{}]", name, item), .hierarchy = name}, texts);
    }
  }
  table.cells = Features(std::move(cells));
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
