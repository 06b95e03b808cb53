#include "data/formats/edge_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/text.hpp"
#include "data/formats/csv_records.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"

namespace hgl {
namespace {

/// What may stand between row numbers, so that a printed list reads too.
constexpr std::string_view number_separators = ",;|[]{}\"";

Index read_row_number(std::string_view word, const Lines& lines, std::size_t field) {
  const std::optional<std::size_t> row = read_count(word);
  if (!row) {
    throw InputError(lines.here(field),
                     in_quotes(word) + " is not a row number; rows count 0, 1, 2 and so on");
  }
  if (*row >= limits::rows) {
    throw InputError(lines.here(field),
                     fmt::format("row {} is past the limit of {} rows", *row, limits::rows));
  }
  return *row;
}

double checked_weight(std::optional<double> weight, std::string_view text, const Location& where) {
  if (!weight || *weight < 0) {
    throw InputError(
        where, fmt::format("the weight is {}, but must be a number, 0 or more", in_quotes(text)));
  }
  return *weight;
}

EdgeFile graph_of_matrix(const Matrix& matrix, const std::string& source, const Context& context) {
  if (matrix.rows() != matrix.columns()) {
    throw InputError({source}, fmt::format("a graph's matrix must be square, but this is {} × {}",
                                           matrix.rows(), matrix.columns()));
  }
  std::vector<Edge> above;
  std::vector<Edge> below;
  for (Index row = 0; row < matrix.rows(); ++row) {
    matrix.stored.for_each(row, [&](Index column, double weight) {
      if (std::isnan(weight) || weight < 0) {
        throw InputError({source}, fmt::format("entry {} {} is {}, but a weight must be 0 or more",
                                               row + 1, column + 1, weight));
      }
      if (row != column) {
        (row < column ? above : below)
            .push_back({std::min(row, column), std::max(row, column), weight});
      }
    });
  }
  const auto key = [](const Edge& edge) { return std::tie(edge.a, edge.b, edge.weight); };
  std::sort(below.begin(), below.end(), [&](auto& x, auto& y) { return key(x) < key(y); });
  if (!std::equal(above.begin(), above.end(), below.begin(), below.end(),
                  [&](auto& x, auto& y) { return key(x) == key(y); })) {
    if (!above.empty() && !below.empty()) {
      context.note(source +
                   " is not symmetric; each entry is an undirected edge, and two "
                   "opposite entries add up");
    }
    above.insert(above.end(), below.begin(), below.end());
  }
  return {EdgeSet(std::move(above)), {}, matrix.rows(), {source}};
}

/// Where the source, the target and the weight stand in each record.
struct EdgeColumns {
  std::array<std::size_t, 3> places{0, 1, 2};
  bool has_header = false;
};

EdgeColumns find_edge_columns(CsvRecords records) {
  EdgeColumns columns;
  if (!records.next_filled()) {
    return columns;
  }
  const std::array<std::set<std::string>, 3> names{
      {{"source", "from", "src", "node1"}, {"target", "to", "dst", "node2"}, {"weight"}}};
  std::array<std::size_t, 3> named{no_index, no_index, no_index};
  std::vector<bool> is_word;
  for (const std::string_view field : records.fields()) {
    for (std::size_t role = 0; role < names.size(); ++role) {
      named[role] = names[role].contains(lowercase(field)) ? is_word.size() : named[role];
    }
    is_word.push_back(!field.empty() && !read_spelled_number(field));
  }
  if (named[0] != no_index && named[1] != no_index) {
    const bool third_is_weight =
        named[2] == no_index && named[0] + named[1] == 1 && records.filled() == 3;
    return {{named[0], named[1], third_is_weight ? 2 : named[2]}, true};
  }
  if (records.filled() > 3) {
    throw InputError(records.here(),
                     "an edge is a source, a target and perhaps a weight; with "
                     "more columns, name those three so in a header");
  }
  if (records.next_filled()) {
    for (std::size_t at = 0; at < std::min(is_word.size(), records.fields().size()); ++at) {
      columns.has_header |= is_word[at] && read_spelled_number(records.fields()[at]).has_value();
    }
  }
  return columns;
}

EdgeFile graph_of_table(std::string_view text, const std::string& source) {
  CsvStart start = sniff_csv(text, source, ' ');
  CsvRecords& records = start.records;
  const EdgeColumns columns = find_edge_columns(records);
  if (columns.has_header) {
    records.next_filled();
  }
  EdgeFile file{.where = {source}};
  Dictionary nodes;
  std::optional<bool> weighted;
  while (records.next_filled()) {
    const auto field = [&](std::size_t role) {
      const std::size_t place = columns.places[role];
      return place < records.fields().size() ? records.fields()[place] : std::string_view();
    };
    if (records.fields().front().starts_with('#')) {
      continue;
    }
    if (field(0).empty() || field(1).empty() || (!columns.has_header && records.filled() > 3)) {
      throw InputError(records.here(), "an edge is a source, a target and perhaps a weight");
    }
    const Location at_weight = records.here(columns.places[2] + 1);
    if (weighted.has_value() && *weighted == field(2).empty()) {
      throw InputError(at_weight, "some edges have a weight and others none; give one to all");
    }
    weighted = !field(2).empty();
    const double weight = *weighted
                              ? checked_weight(csv_number(records, columns.places[2], start.mark),
                                               field(2), at_weight)
                              : 1;
    const Index from = nodes.add(field(0));
    file.edges.add_edge(from, nodes.add(field(1)), weight);
  }
  file.node_names = nodes.words();
  return file;
}

}  // namespace

EdgeFile parse_hyperedges(std::string_view text, const std::string& source,
                          const Context& context) {
  std::string_view start = text.substr(0, 1000);
  if (format_extension(source) == ".json" ||
      (trim(start).starts_with('{') && take_word(start, "{\n").starts_with('"'))) {
    NamedHypergraph hypergraph = parse_hif(text, source, context);
    return {std::move(hypergraph.hyperedges), std::move(hypergraph.node_names), 0, {source}};
  }
  EdgeFile file{.where = {source}};
  Lines lines(text, source);
  std::vector<Index> members;
  for (std::string_view line; lines.next_content(line, '#');) {
    line = line.substr(0, line.find('#'));
    double weight = 1;
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      const std::string_view typed = trim(line.substr(0, colon));
      weight = checked_weight(parse_number(typed), typed, lines.here(1));
      line.remove_prefix(colon + 1);
    }
    members.clear();
    for (std::string_view word; !(word = take_word(line, number_separators)).empty();) {
      members.push_back(read_row_number(word, lines, members.size() + 1));
      if (members.back() >= file.rows) {
        file.rows = members.back() + 1;
        file.where.line = lines.number();
        file.where.column = members.size();
      }
    }
    file.edges.add_hyperedge(members, weight);
  }
  return file;
}

EdgeFile parse_graph(std::string_view text, const std::string& source, const Context& context) {
  if (format_extension(source) == ".mtx" || lowercase(text.substr(0, 14)) == "%%matrixmarket") {
    return graph_of_matrix(parse_matrix_market(text, source), source, context);
  }
  return graph_of_table(text, source);
}

std::vector<Index> parse_row_numbers(std::string_view text, const std::string& source,
                                     std::size_t rows) {
  std::vector<Index> numbers;
  Lines lines(text, source);
  for (std::string_view line; lines.next_content(line, '#');) {
    std::size_t field = 0;
    for (std::string_view word; !(word = take_word(line, number_separators)).empty();) {
      numbers.push_back(read_row_number(word, lines, ++field));
      if (numbers.back() >= rows) {
        throw InputError(lines.here(field),
                         fmt::format("row {} does not exist: the data has {}, counted from 0",
                                     numbers.back(), counted(rows, "row")));
      }
    }
  }
  if (numbers.empty()) {
    throw InputError({source}, "it lists no training rows");
  }
  const std::size_t listed = numbers.size();
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  if (listed == rows && listed > 2 && numbers.back() == 1) {
    throw InputError({source},
                     "it holds a 0 or 1 for each row; list the numbers of the training "
                     "rows instead");
  }
  return numbers;
}

}  // namespace hgl
