#include "data/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <map>

#include "core/text.hpp"
#include "data/columns.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "data/given_edges.hpp"
#include "data/label_names.hpp"
#include "data/labels.hpp"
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
    name_numbered_labels(plan.labels.value_or(TablePart()), context, dataset);
    if (!for_model && std::all_of(dataset.truth.begin(), dataset.truth.end(),
                                  [](double cell) { return cell == 0; })) {
      throw InputError({sources.labels->table->source},
                       "no row has a known label, so there is nothing to learn from");
    }
  } else if (!sources.all.empty()) {
    dataset.truth.set_size(0, sources.all.front().rows.size());
  }
  add_given_edges(plan, !sources.all.empty(), context, dataset);
  add_views(plan, sources, for_model, context, dataset);
  if (dataset.hyperedges.empty() && dataset.graphs.empty()) {
    refuse_rows_without_views(dataset, sources);
  }
  dataset.split = split_rule(plan, sources, dataset.rows());
  return dataset;
}

}  // namespace hgl
