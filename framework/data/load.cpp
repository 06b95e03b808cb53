#include "data/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <map>

#include "core/text.hpp"
#include "data/columns.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "data/labels.hpp"
#include "data/spelling.hpp"
#include "data/views.hpp"

namespace hgl {
namespace {

std::vector<Index> feature_columns(const Source& source, const Value& choice) {
  std::vector<Index> columns =
      choice.is_null() ? visible_columns(*source.table) : choose_columns(*source.table, choice);
  std::erase_if(columns, [&](Index column) { return source.taken[column]; });
  return columns;
}

void add_views(const DataPlan& plan, const Sources& sources, bool for_model, const Context& context,
               Dataset& dataset) {
  if (plan.views.empty()) {
    if (sources.main != nullptr) {
      add_view(*sources.main, feature_columns(*sources.main, {}), {"all"}, for_model, context,
               dataset);
    } else {
      dataset.views.push_back({"all", Features(arma::mat(0, dataset.rows()))});
      dataset.sources.emplace_back();
    }
    return;
  }
  std::map<const Source*, std::vector<bool>> used;
  if (sources.main != nullptr) {
    used[sources.main] = sources.main->taken;
  }
  for (std::size_t at = 0; at < plan.views.size(); ++at) {
    context.check_cancelled();
    const ViewPlan& view = plan.views[at];
    const Source& source = *sources.views[at];
    const std::vector<Index> columns = feature_columns(source, view.part.columns);
    add_view(source, columns, view, for_model, context, dataset);
    if (dataset.views.back().features.dimensions() == 0) {
      throw InputError(view.part.where,
                       fmt::format("view {} has no features: labels, ids and text do not count",
                                   in_quotes(view.name)));
    }
    std::vector<bool>& in_use = used.try_emplace(&source, source.taken).first->second;
    for (const Index column : columns) {
      in_use[column] = true;
    }
  }
  for (const Source& source : sources.all) {
    if (const auto found = used.find(&source); found != used.end()) {
      std::vector<Index> idle = visible_columns(*source.table);
      std::erase_if(idle, [&](Index column) { return found->second[column]; });
      if (!idle.empty()) {
        context.note(fmt::format("no view uses {} of {}: {}", counted(idle.size(), "column"),
                                 source.table->source,
                                 list_names(column_names(*source.table, idle), 10)));
      }
    }
  }
}

void refuse_rows_without_views(const Dataset& dataset, const Sources& sources) {
  for (const Index row : dataset.views.front().missing) {
    if (std::any_of(dataset.views.begin(), dataset.views.end(),
                    [&](const View& view) { return view.has(row); })) {
      continue;
    }
    const auto holder = std::find_if(sources.all.begin(), sources.all.end(),
                                     [&](const Source& one) { return one.rows[row] != no_index; });
    Location where = holder->table->locate(holder->rows[row], 0);
    where.column = 0;
    throw InputError(
        where, fmt::format("row {} has no value in any view; fill it in or remove it",
                           dataset.ids.empty() ? dataset.id(row) : in_quotes(dataset.id(row))));
  }
}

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

void add_edges(const DataPlan& plan, bool has_tables, const Context& context, Dataset& dataset) {
  std::vector<EdgeFile> files;
  for (const auto& [name, file] : plan.hyperedges) {
    files.push_back(parse_hyperedges(read_text(file), file.string(), context));
  }
  for (const auto& [name, file] : plan.graphs) {
    files.push_back(parse_graph(read_text(file), file.string(), context));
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

SplitRule split_rule(const DataPlan& plan, const Sources& sources, std::size_t rows) {
  SplitRule rule = plan.split;
  for (const Path& file : plan.train_row_files) {
    rule.train_rows.push_back(parse_row_numbers(read_text(file), file.string(), rows));
  }
  if (rule.type == SplitRule::Type::none && sources.train_rows) {
    rule.type = SplitRule::Type::listed;
    rule.train_rows.push_back(first_numbers(*sources.train_rows));
  }
  return rule;
}

}  // namespace

Dataset load_dataset(const Value& description, const LoadOptions& options, const Context& context) {
  const DataPlan plan = plan_dataset(description, options);
  const bool for_model = options.model_labels.has_value();
  Sources sources = open_sources(plan, context);

  std::vector<Index> label_columns;
  if (sources.labels != nullptr) {
    label_columns = find_label_columns(*sources.labels->table, plan, options, context);
    for (const Index column : label_columns) {
      sources.labels->taken[column] = true;
    }
  }
  if (label_columns.empty() && !sources.all.empty() && !for_model) {
    const Table& table = *sources.all.front().table;
    throw InputError(
        plan.where,
        fmt::format("nothing says where the labels are; name them with 'labels' or "
                    "'class' (--labels or --class). The columns of {} are {}",
                    table.source, list_names(column_names(table, visible_columns(table)))));
  }

  Dataset dataset;
  dataset.name = plan.name;
  join_sources(sources, plan.id, options, context, dataset);
  if (!label_columns.empty()) {
    read_truth(*sources.labels, label_columns, plan, context, dataset);
    if (!for_model && std::all_of(dataset.truth.begin(), dataset.truth.end(),
                                  [](double cell) { return cell == 0; })) {
      throw InputError({sources.labels->table->source},
                       "no row has a known label, so there is nothing to learn from");
    }
  } else if (!sources.all.empty()) {
    dataset.truth.set_size(0, sources.all.front().rows.size());
  }
  add_edges(plan, !sources.all.empty(), context, dataset);
  add_views(plan, sources, for_model, context, dataset);
  if (dataset.hyperedges.empty() && dataset.graphs.empty()) {
    refuse_rows_without_views(dataset, sources);
  }
  dataset.split = split_rule(plan, sources, dataset.rows());
  return dataset;
}

}  // namespace hgl
