// Adjacency and incidence matrices as edges.
#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "data/formats/edge_files.hpp"
#include "data/table/columns.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Calls visit(row, column, weight) for each entry that is not 0.
template <class Visit>
void for_each_weight(const Matrix& matrix, const std::string& source, const Visit& visit) {
  for (Index outer = 0; outer < matrix.stored.instances(); ++outer) {
    matrix.stored.for_each(outer, [&](Index inner, double weight) {
      const Index row = matrix.row_major ? outer : inner;
      const Index column = matrix.row_major ? inner : outer;
      if (std::isnan(weight)) {
        throw InputError({source}, fmt::format("entry {} {} is NaN, but a weight must be a number",
                                               row + 1, column + 1));
      }
      visit(row, column, weight);
    });
  }
}

EdgeFile graph_of_matrix(const Matrix& matrix, const EdgeReading& reading, const Context& context) {
  const std::string& source = reading.source;
  if (matrix.rows() != matrix.columns()) {
    throw InputError({source}, fmt::format("a graph's matrix must be square, but this is {} × {}",
                                           matrix.rows(), matrix.columns()));
  }
  std::vector<Edge> edges;
  for_each_weight(matrix, source, [&](Index row, Index column, double weight) {
    edges.push_back({row, column, weight});
  });
  return {source,
          EdgeFile::Nodes::places,
          graph_of_entries(edges, true, reading, context),
          {},
          matrix.rows()};
}

EdgeFile hyperedges_of_matrix(const Matrix& matrix, bool transpose, const std::string& source,
                              const Context& context) {
  check_shape(std::max(matrix.rows(), matrix.columns()), 0, {source});
  Memberships memberships;
  for_each_weight(matrix, source, [&](Index row, Index column, double weight) {
    memberships.add(transpose ? row : column, transpose ? column : row, weight);
  });
  memberships.read_signs(source, context);
  // A hyperedge keeps its column's number, unless the empty ones would outweigh the members.
  const std::size_t declared = transpose ? matrix.rows() : matrix.columns();
  const std::vector<double> weights(
      is_mostly_unused(declared, memberships.size()) ? memberships.close_gaps() : declared, 1);
  return {source,
          EdgeFile::Nodes::places,
          memberships.gather(weights),
          {},
          transpose ? matrix.columns() : matrix.rows()};
}

/// The column that holds names and no weights, which is the first or the last; else no_index.
Index column_of_names(const Table& table, const EdgeReading& reading) {
  const auto holds_names = [&](Index column) {
    const std::vector<std::string> cells = typed_ids(table, column);
    const auto is_name = [&](const std::string& cell) {
      return !spells_number(cell) || (column == 0 && read_count(cell));
    };
    const bool are_words = !table.columns[column].levels.empty() && !truth_of(cells[0]);
    return (are_words || table.rows() > 2) && !IdIndex(cells).repeats() &&
           std::ranges::all_of(cells, is_name);
  };
  const Index last = table.columns.size() - 1;
  const bool has_room = reading.are_hyperedges || visible_columns(table).size() > table.rows();
  if (table.columns[0].hidden || (has_room && holds_names(0))) {
    return 0;
  }
  return holds_names(last) ? last : no_index;
}

/// The weights in some columns, which go to the given places. An empty cell is 0.
Matrix weights_in(const Table& table, const std::vector<Index>& columns,
                  const std::vector<Index>& places) {
  CellRows rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const std::vector<std::string>& levels = table.columns[columns[at]].levels;
      double weight = table.cell(row, columns[at]);
      if (!levels.empty() && !std::isnan(weight)) {
        const std::string word = lowercase(levels[static_cast<Index>(weight)]);
        const std::optional<bool> truth = word == "x" ? true : truth_of(word);
        weight = parse_number(word).value_or(truth ? static_cast<double>(*truth) : unknown_cell);
      }
      if (!is_blank(weight) && std::isnan(weight)) {
        throw InputError(table.locate(row, columns[at]),
                         "this is read as a matrix, whose cells must be numbers; "
                         "'format' beside its 'file' names another reading");
      }
      rows.add(places[at], is_blank(weight) ? 0 : weight);
    }
    rows.end_row();
  }
  return {rows.finish(columns.size(), table.source)};
}

}  // namespace

EdgeSet graph_of_entries(const std::vector<Edge>& entries, bool may_be_mirrored,
                         const EdgeReading& reading, const Context& context) {
  const bool is_directed = reading.directed.value_or(reading.says_directed);
  const auto as_listed = [&] {
    EdgeSet edges;
    for (const auto& [from, to, weight] : entries) {
      is_directed ? edges.add_arc(from, to, weight) : edges.add_edge(from, to, weight);
    }
    return edges;
  };
  if (!may_be_mirrored || reading.directed == true) {
    return as_listed();
  }
  std::vector<Edge> above;
  std::vector<Edge> below;
  for (const auto& [from, to, weight] : entries) {
    if (from != to) {
      (from < to ? above : below).push_back({std::min(from, to), std::max(from, to), weight});
    }
  }
  const auto key = [](const Edge& edge) { return std::tuple(edge.a, edge.b, edge.weight); };
  std::ranges::sort(above, {}, key);
  std::ranges::sort(below, {}, key);
  if (!std::ranges::equal(above, below, {}, key, key)) {
    if (is_directed) {
      return as_listed();
    }
    const auto is_mirrored = [&](const Edge& edge) {
      const auto ends = [](const Edge& one) { return std::pair(one.a, one.b); };
      return std::ranges::binary_search(above, ends(edge), {}, ends);
    };
    if (!reading.directed && std::ranges::any_of(below, is_mirrored)) {
      context.note(reading.source +
                   " is not symmetric; each entry is an undirected edge, and two opposite entries "
                   "add up. 'directed: true' beside its 'file' keeps their direction");
    }
    above.insert(above.end(), below.begin(), below.end());
  }
  return EdgeSet(std::move(above));
}

EdgeFile edges_of_matrix(const Matrix& matrix, const EdgeReading& reading, const Context& context) {
  const bool fits_only_turned = matrix.rows() != reading.rows && matrix.columns() == reading.rows;
  return reading.are_hyperedges
             ? hyperedges_of_matrix(matrix, reading.transpose.value_or(fits_only_turned),
                                    reading.source, context)
             : graph_of_matrix(matrix, reading, context);
}

EdgeFile edges_of_table(const Table& table, EdgeReading reading, const Context& context) {
  std::vector<Index> columns = visible_columns(table);
  std::vector<std::string> down;
  const Index named = column_of_names(table, reading);
  if (named != no_index) {
    down = typed_ids(table, named);
    std::erase(columns, named);
  }
  const std::vector<std::string> across =
      table.unnamed ? std::vector<std::string>() : column_names(table, columns);
  std::vector<Index> places = IdIndex(down).rows_of(across);
  std::vector<Index> sorted = places;
  std::ranges::sort(sorted);
  if (reading.are_hyperedges || sorted != first_numbers(columns.size())) {
    places = first_numbers(columns.size());
  }
  // The nodes are on the side that holds more ids, or else is as long as the data.
  const auto fit = [&](const std::vector<std::string>& names, std::size_t length) {
    return std::pair(names.empty() && length == reading.rows ? length : reading.ids.count(names),
                     length == reading.rows);
  };
  reading.transpose =
      reading.transpose.value_or(fit(across, columns.size()) > fit(down, table.rows()));
  EdgeFile file = edges_of_matrix(weights_in(table, columns, places), reading, context);
  const bool is_across =
      reading.are_hyperedges ? *reading.transpose : down.empty() && reading.ids.count(across) > 0;
  const std::vector<std::string>& nodes = is_across ? across : down;
  file.names = is_across ? down : across;
  // A data frame numbers the rows and columns that have no names from 0.
  if (nodes.empty() || (nodes.front() == "0" && nodes.back() == std::to_string(nodes.size() - 1) &&
                        reading.ids.count(nodes) < nodes.size())) {
    return file;
  }
  file.kind = EdgeFile::Nodes::names;
  file.stated_nodes = 0;
  for (Index at = 0; at < nodes.size(); ++at) {
    const Location where = is_across ? Location{table.source} : table.locate(at, named);
    if (file.nodes.add(nodes[at], where.line, where.column) != at) {
      throw InputError(where,
                       fmt::format("the matrix names the node {} twice", in_quotes(nodes[at])));
    }
  }
  return file;
}

}  // namespace hgl
