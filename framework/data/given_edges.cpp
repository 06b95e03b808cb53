#include "data/given_edges.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "data/spelling.hpp"

namespace hgl {
namespace {

/// The row of each node: by id if all nodes are ids, and else by number.
std::vector<Index> rows_of_nodes(const EdgeFile& file, const Dataset& dataset,
                                 const Context& context) {
  const std::vector<std::string>& names = file.node_names;
  Dictionary ids;
  for (const std::string& id : dataset.ids) {
    ids.add(id);
  }
  std::vector<Index> rows(names.size());
  std::transform(names.begin(), names.end(), rows.begin(),
                 [&](const std::string& name) { return ids.find(name); });
  const std::size_t stranger = std::find(rows.begin(), rows.end(), no_index) - rows.begin();
  if (stranger == rows.size()) {
    if (ids.words().size() < dataset.ids.size()) {
      throw InputError(file.where, "its nodes are ids, but some rows share an id");
    }
    return rows;
  }
  for (std::size_t node = 0; node < names.size(); ++node) {
    const std::optional<std::size_t> row = read_count(names[node]);
    if (!row || *row >= dataset.rows()) {
      throw InputError(
          file.where,
          dataset.ids.empty()
              ? fmt::format("node {} is not a row number from 0 to {}; to match nodes by name, "
                            "give the rows an 'id'",
                            in_quotes(names[node]), dataset.rows() - 1)
              : fmt::format("node {} is not the id of any row", in_quotes(names[stranger])));
    }
    rows[node] = *row;
  }
  if (!dataset.ids.empty()) {
    context.note(fmt::format("the nodes of {} are taken as row numbers, as {} is no row's id",
                             file.where.file, in_quotes(names[stranger])));
  }
  return rows;
}

std::shared_ptr<const EdgeSet> edges_over_rows(EdgeFile file, const Dataset& dataset,
                                               const Context& context) {
  if (file.edges.edges().empty() && file.edges.hyperedge_count() == 0) {
    context.warn(file.where.file + " holds no edges");
  }
  if (file.node_names.empty()) {
    if (file.rows > dataset.rows()) {
      throw InputError(file.where, fmt::format("row {} does not exist: the data has {}, counted "
                                               "from 0",
                                               file.rows - 1, counted(dataset.rows(), "row")));
    }
    return std::make_shared<const EdgeSet>(std::move(file.edges));
  }
  const std::vector<Index> rows = rows_of_nodes(file, dataset, context);
  EdgeSet edges;
  for (const Edge& edge : file.edges.edges()) {
    edges.add_edge(rows[edge.a], rows[edge.b], edge.weight);
  }
  std::vector<Index> members;
  for (std::size_t hyperedge = 0; hyperedge < file.edges.hyperedge_count(); ++hyperedge) {
    members.clear();
    for (const Index node : file.edges.members(hyperedge)) {
      members.push_back(rows[node]);
    }
    edges.add_hyperedge(members, file.edges.weight(hyperedge));
  }
  return std::make_shared<const EdgeSet>(std::move(edges));
}

/// With no table, the nodes are the rows.
void take_rows_from_nodes(const std::vector<EdgeFile>& files, Dataset& dataset) {
  Dictionary names;
  std::size_t rows = 0;
  for (const EdgeFile& file : files) {
    rows = std::max(rows, file.rows);
    for (const std::string& name : file.node_names) {
      names.add(name);
    }
  }
  if (rows == 0) {
    dataset.ids = names.words();
  }
  dataset.truth.set_size(0, rows == 0 ? dataset.ids.size() : rows);
}

}  // namespace

void add_given_edges(const DataPlan& plan, bool has_tables, const Context& context,
                     Dataset& dataset) {
  std::vector<EdgeFile> files;
  for (const auto& [name, edges] : plan.hyperedges) {
    files.push_back(
        parse_hyperedges(read_text(edges.part.file), edges.part.file.string(), context));
  }
  for (const auto& [name, edges] : plan.graphs) {
    files.push_back(parse_graph(read_text(edges.part.file), edges.part.file.string(), context));
  }
  if (!has_tables) {
    take_rows_from_nodes(files, dataset);
  }
  auto file = files.begin();
  for (const auto& entry : plan.hyperedges) {
    dataset.hyperedges[entry.first] = edges_over_rows(std::move(*file++), dataset, context);
  }
  for (const auto& entry : plan.graphs) {
    dataset.graphs[entry.first] = edges_over_rows(std::move(*file++), dataset, context);
  }
}

}  // namespace hgl
