#include "data/sources/given_edges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "data/cells/spelling.hpp"
#include "data/formats/hif.hpp"
#include "data/sources/part_reader.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// With each hyperedge of two as a simple edge.
EdgeSet with_simple_pairs(const EdgeSet& hyperedges) {
  EdgeSet edges;
  for (std::size_t e = 0; e < hyperedges.hyperedge_count(); ++e) {
    std::vector<EdgeSet::Member> ends = hyperedges.members_of(e);
    if (ends.size() > 2) {
      edges.add_members(std::move(ends), hyperedges.weight(e));
    } else if (ends.size() == 2 && ends[0].role == ends[1].role) {
      edges.add_edge(ends[0].node, ends[1].node, hyperedges.weight(e));
    } else if (ends.size() == 2) {
      const std::size_t tail = ends[0].role == Role::tail || ends[1].role == Role::head ? 0 : 1;
      edges.add_arc(ends[tail].node, ends[1 - tail].node, hyperedges.weight(e));
    }
  }
  return edges;
}

EdgeFile edges_of_hif(NamedHypergraph hypergraph, const EdgeReading& reading) {
  EdgeFile file{.source = reading.source, .edges = std::move(hypergraph.hyperedges)};
  // Only a simple edge can be negative.
  if (!reading.are_hyperedges || !file.edges.has_sound_weights()) {
    file.edges = with_simple_pairs(file.edges);
  }
  if (!reading.are_hyperedges && file.edges.hyperedge_count() > 0) {
    throw InputError({reading.source}, "it holds hyperedges; name it under 'hyperedges'");
  }
  for (Index node = 0; node < hypergraph.node_names.size(); ++node) {
    file.nodes.add(hypergraph.node_names[node], hypergraph.node_lines[node]);
  }
  file.titles = node_titles(hypergraph);
  file.names = std::move(hypergraph.edge_names);
  return file;
}

EdgeFile parse_edges(std::string text, const EdgeReading& reading, bool has_member_weights,
                     const Context& context) {
  const std::string& source = reading.source;
  const std::string& format = reading.format;
  if (format == "matrix") {
    return edges_of_table(
        parse_csv(std::move(text), source, context.fork(context.seed()), reading.csv), reading,
        context);
  }
  if (format == "pairs" || format == "lists") {
    EdgeFile file =
        format == "pairs" ? parse_pairs(text, reading, context) : parse_named_lists(text, reading);
    if (!reading.are_hyperedges) {
      file.edges = graph_of_entries(file.edges.edges(), reading.is_converted || format == "lists",
                                    reading, context);
    }
    return file;
  }
  if (format == "hif") {
    return edges_of_hif(
        parse_hif(text, source, context, has_member_weights, reading.directed == true), reading);
  }
  if (!reading.are_hyperedges) {
    throw InputError({source}, "it holds hyperedges; name it under 'hyperedges'");
  }
  if (format == "lines") {
    if (reading.csv.skip > 0U) {
      context.note(fmt::format(
          "the hyperedges of {} start below line {}; 'skip' beside its 'file' sets this", source,
          *reading.csv.skip));
    }
    return parse_hyperedge_lines(text, reading);
  }
  return format == "gmt" ? parse_gmt(text, source) : parse_hmetis(text, source, context);
}

EdgeFile read_edges(const EdgePlan& plan, bool are_hyperedges, const Dataset& dataset,
                    const Context& context) {
  const TablePart& part = plan.part;
  const IdIndex ids(dataset.ids);
  EdgeReading reading{name_of(part),     are_hyperedges,    ids,
                      dataset.id_column, dataset.rows(),    plan.format,
                      part.columns,      csv_options(part), part.transpose};
  reading.directed = plan.directed;
  std::variant<Matrix, std::string> content = PartReader(context).matrix_or_text(part);
  const Matrix* matrix = std::get_if<Matrix>(&content);
  std::optional<std::string> text =
      matrix != nullptr ? lines_of_array(*matrix, reading)
                        : lines_of_text(std::get<std::string>(std::move(content)), reading);
  if (!text) {
    return edges_of_matrix(*matrix, reading, context);
  }
  settle_format(*text, reading);
  EdgeFile file = parse_edges(std::move(*text), reading, plan.has_member_weights, context);
  // An array's numbers are the places of rows before they are ids.
  file.kind = matrix != nullptr ? EdgeFile::Nodes::numbers : file.kind;
  return file;
}

/// Leaves out the nodes that have no row, and the hyperedges that had no others.
template <class RowOf>
EdgeSet renumbered(const EdgeSet& given, const RowOf& row_of, const EdgePlan& plan) {
  const bool keeps_direction = plan.directed.value_or(true);
  EdgeSet edges;
  for (std::size_t at = 0; at < given.edges().size(); ++at) {
    const auto [a, b, weight] = given.edges()[at];
    if (row_of(a) != no_index && row_of(b) != no_index) {
      given.is_arc(at) && keeps_direction ? edges.add_arc(row_of(a), row_of(b), weight)
                                          : edges.add_edge(row_of(a), row_of(b), weight);
    }
  }
  for (std::size_t hyperedge = 0; hyperedge < given.hyperedge_count(); ++hyperedge) {
    std::vector<EdgeSet::Member> members;
    for (const auto& [node, weight, role] : given.members_of(hyperedge)) {
      if (row_of(node) != no_index) {
        members.push_back({row_of(node), plan.has_member_weights ? weight : 1,
                           keeps_direction ? role : Role::both});
      }
    }
    if (!members.empty() || given.members(hyperedge).empty()) {
      edges.add_members(std::move(members), given.weight(hyperedge));
    }
  }
  return edges;
}

void check_stated_nodes(const EdgeFile& file, const EdgePlan& plan, std::size_t rows) {
  const bool is_matrix = file.kind == EdgeFile::Nodes::places;
  if (is_matrix && (plan.nodes > EdgePlan::Nodes::from_0 || !plan.part.columns.is_null())) {
    throw InputError(
        plan.part.where,
        "'nodes' and 'columns' are not for a matrix: its rows are the nodes, in order");
  }
  const bool has_more = file.stated_nodes > rows;
  if (file.stated_nodes == 0 || file.stated_nodes == rows || plan.nodes == EdgePlan::Nodes::ids ||
      (has_more ? plan.part.drops_absent.value_or(false)
                : plan.nodes != EdgePlan::Nodes::unstated)) {
    return;
  }
  throw InputError(
      {file.source},
      fmt::format("it has {}, but the data has {}; to match them from the first on, "
                  "set '{}' beside the 'file'",
                  counted(file.stated_nodes, "node"), counted(rows, "row"),
                  has_more ? "absent: drop" : (is_matrix ? "nodes: from_0" : "nodes: from_1")));
}

EdgeSet edges_over_rows(const EdgeFile& file, const EdgePlan& plan, bool has_tables,
                        const Context& context, Dataset& dataset) {
  if (file.edges.edges().empty() && file.edges.hyperedge_count() == 0) {
    context.warn(file.source + " holds no edges");
  }
  if (plan.directed == true && file.edges.hyperedge_count() > 0 && !file.edges.is_directed()) {
    throw InputError(
        plan.part.where,
        file.source +
            " does not tell tails from heads. Give the tails negative weights, or add a "
            "column 'direction'; pairs of a source and a target go under 'graphs'");
  }
  if (has_tables) {
    check_stated_nodes(file, plan, dataset.rows());
  }
  if (file.kind == EdgeFile::Nodes::places) {
    const auto row_of = [&](Index node) { return node < dataset.rows() ? node : no_index; };
    return renumbered(file.edges, row_of, plan);
  }
  const std::vector<Index> rows = rows_of_nodes(file, plan, dataset, has_tables, context);
  if (!rows.empty() && rows[0] != no_index && dataset.ids.empty()) {
    dataset.edges_count_from_1 |= read_count(file.nodes.names()[0]) == rows[0] + 1U;
  }
  for (Index node = 0; node < file.titles.size(); ++node) {
    dataset.titles.resize(dataset.rows());
    if (rows[node] != no_index && !file.titles[node].empty()) {
      dataset.titles[rows[node]] = file.titles[node];
    }
  }
  return renumbered(
      file.edges, [&](Index node) { return rows[node]; }, plan);
}

struct GivenEdges {
  const EdgePlan& plan;
  EdgeFile file;
  std::shared_ptr<const EdgeSet>& result;
};

void take_rows_from_nodes(const std::vector<GivenEdges>& sets, Dataset& dataset) {
  Dictionary names;
  std::size_t rows = 0;
  for (const GivenEdges& set : sets) {
    if (const std::optional<std::size_t> needed = rows_numbered_by(set.file, set.plan)) {
      rows = std::max(rows, *needed);
      continue;
    }
    for (const std::string& name : set.file.nodes.names()) {
      names.add(name);
    }
  }
  if (rows == 0) {
    dataset.ids = names.words();
  }
  dataset.task.labels.set_size(0, rows == 0 ? dataset.ids.size() : rows);
}

/// The simple edges of a file of hyperedges are a graph, which keeps the name if they are all.
void move_simple_edges(Dataset& dataset) {
  for (const auto& [name, given] : NamedEdgeSets(dataset.task.hyperedges)) {
    if (given->edges().empty()) {
      continue;
    }
    const auto graph = std::make_shared<EdgeSet>();
    const auto rest = std::make_shared<EdgeSet>();
    for (std::size_t at = 0; at < given->edges().size(); ++at) {
      const auto [a, b, weight] = given->edges()[at];
      given->is_arc(at) ? graph->add_arc(a, b, weight) : graph->add_edge(a, b, weight);
    }
    for (std::size_t e = 0; e < given->hyperedge_count(); ++e) {
      rest->add_members(given->members_of(e), given->weight(e));
    }
    dataset.task.hyperedges.erase(name);
    dataset.task.graphs[rest->hyperedge_count() == 0 ? name : "pairs of " + name] = graph;
    if (rest->hyperedge_count() > 0) {
      dataset.task.hyperedges[name] = rest;
    }
  }
}

}  // namespace

void add_given_edges(const DataPlan& plan, bool has_tables, const Context& context,
                     Dataset& dataset) {
  std::vector<GivenEdges> sets;
  sets.reserve(plan.hyperedges.size() + plan.graphs.size());
  for (const auto& [name, edges] : plan.hyperedges) {
    sets.push_back(
        {edges, read_edges(edges, true, dataset, context), dataset.task.hyperedges[name]});
  }
  for (const auto& [name, edges] : plan.graphs) {
    sets.push_back({edges, read_edges(edges, false, dataset, context), dataset.task.graphs[name]});
  }
  if (!has_tables) {
    take_rows_from_nodes(sets, dataset);
  }
  for (const GivenEdges& set : sets) {
    set.result = std::make_shared<const EdgeSet>(
        edges_over_rows(set.file, set.plan, has_tables, context, dataset));
  }
  move_simple_edges(dataset);
}

NamedSets read_sets(const Value& entry, const LoadOptions& options, Dataset& dataset,
                    const Context& context) {
  const Value description =
      Value::map({{"hgl", format_version}, {"hyperedges", Value::map({{"sets", entry}})}});
  EdgePlan plan = plan_dataset(description, options).hyperedges.at("sets");
  const bool has_ids = !dataset.ids.empty();
  for (std::size_t row = 0; dataset.edges_count_from_1 && row < dataset.rows(); ++row) {
    dataset.ids.push_back(std::to_string(row + 1));
  }
  const EdgeFile file = read_edges(plan, true, dataset, context);
  std::vector<Index> rows = first_numbers(dataset.rows());
  if (file.kind == EdgeFile::Nodes::places) {
    check_stated_nodes(file, plan, dataset.rows());
    rows.resize(std::max(rows.size(), file.edges.least_nodes()), no_index);
  } else {
    // Sets are too few to show how they count, so they name rows as the results will.
    const std::vector<std::string>& nodes = file.nodes.names();
    if (plan.nodes == EdgePlan::Nodes::unstated && file.kind != EdgeFile::Nodes::from_1 &&
        (!has_ids || IdIndex(dataset.ids).count(nodes) == nodes.size())) {
      plan.nodes = dataset.ids.empty() ? EdgePlan::Nodes::from_0 : EdgePlan::Nodes::ids;
    }
    rows = rows_of_nodes(file, plan, dataset, true, context);
  }
  NamedSets read{file.names};
  for (std::size_t at = 0; at < file.edges.hyperedge_count(); ++at) {
    Set& set = read.sets.emplace_back();
    std::ranges::transform(file.edges.members(at), std::back_inserter(set),
                           [&](Index node) { return rows[node]; });
    std::erase(set, no_index);
    if (file.names.size() != file.edges.hyperedge_count()) {
      read.names.resize(at);
      read.names.push_back(std::to_string(at));
    }
  }
  if (read.sets.empty()) {
    throw InputError({file.source}, "it holds no sets");
  }
  return read;
}

}  // namespace hgl
