#include "data/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "core/text.hpp"
#include "data/columns.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "data/given_edges.hpp"
#include "data/group_warnings.hpp"
#include "data/join.hpp"
#include "data/label_names.hpp"
#include "data/labels.hpp"
#include "data/listed_labels.hpp"
#include "data/views.hpp"

namespace hgl {
namespace {

bool holds_only_text(const ViewSource& view) {
  std::size_t words = 0;
  for (const TypedColumn& column : view.typed) {
    words += column.type.kind == ColumnType::Kind::text ? column.width() : 0;
  }
  return words > 0 && words == view.feature_names.size();
}

class Loader {
 public:
  Loader(const Value& description, const LoadOptions& options, std::optional<SparseLabels>* listed,
         const Context& context)
      : options_(options),
        listed_(listed),
        model_(options.model),
        context_(context),
        plan_(
            plan_dataset(model_ != nullptr ? model_->complete(description) : description, options)),
        sources_(open_sources(plan_, context)) {}

  Dataset load() {
    dataset_.name = plan_.name;
    check_types();
    const std::vector<Index> label_columns = take_label_columns();
    const RowColumns row_columns(plan_.keys, sources_, model_);
    join_sources(sources_, plan_, row_columns, options_, context_, dataset_);
    for (const Source& source : sources_.all) {
      if (source.id_column != no_index) {
        uses_.add(source, source.id_column, "category", "id");
      }
    }
    const bool labels_are_named = read_labels(label_columns);
    if (model_ == nullptr || sources_.all.empty()) {
      add_given_edges(plan_, !sources_.all.empty(), context_, dataset_);
    }
    if (row_columns.group && (model_ == nullptr || plan_.split.type != SplitRule::Type::none)) {
      // A model does not use the column, so the warnings that quote it are not passed on.
      add_groups(*row_columns.group, uses_,
                 model_ == nullptr ? context_ : context_.fork(context_.seed()), dataset_);
    }
    dataset_.split = split_rule(row_columns);
    if (model_ != nullptr) {
      align_labels(*model_, labels_are_named, dataset_);
      dataset_.hyperedges.clear();
      dataset_.graphs.clear();
      join_stored_hyperedges(row_columns, *model_, context_, dataset_);
    }
    if (options_.fill_in) {
      options_.fill_in(dataset_);
    }
    if (model_ != nullptr) {
      finish_for_model();
    } else {
      finish_for_fitting(row_columns);
    }
    return std::move(dataset_);
  }

 private:
  void check_types() const {
    std::vector<const Table*> tables;
    for (const Source& source : sources_.all) {
      tables.push_back(source.table.get());
    }
    if (model_ == nullptr) {
      plan_.keys.types.check_against(tables);
    }
  }

  std::vector<Index> take_label_columns() {
    std::vector<Index> columns;
    if (sources_.labels != nullptr) {
      columns = find_label_columns(*sources_.labels->table, plan_, model_, context_);
      for (const Index column : columns) {
        sources_.labels->taken[column] = true;
      }
    }
    if (columns.empty() && !sources_.all.empty() && needs_labels()) {
      const Table& table = *sources_.all.front().table;
      throw InputError(
          plan_.where,
          fmt::format("nothing says where the labels are; name them with 'labels' or "
                      "'class' (--labels or --class). The columns of {} are {}",
                      table.source, list_names(column_names(table, visible_columns(table)))));
    }
    return columns;
  }

  bool needs_labels() const { return model_ == nullptr && !options_.labels_optional; }

  /// Returns whether the rows name their labels.
  bool read_labels(const std::vector<Index>& columns) {
    dataset_.reading = Value::map({{"types", plan_.keys.types.description()}});
    if (plan_.keys.unknown) {
      dataset_.reading.set("unknown", plan_.keys.unknown->description());
    }
    if (columns.empty()) {
      dataset_.truth.set_size(0, sources_.all.empty() ? 0 : sources_.all.front().rows.size());
      return false;
    }
    const Source& source = *sources_.labels;
    const ColumnType type =
        read_truth(columns,
                   {source, plan_, sources_.train_rows.value_or(source.rows.size()), model_,
                    context_, listed_},
                   dataset_);
    name_numbered_labels(plan_.labels.value_or(TablePart()), model_, context_, dataset_);
    if (needs_labels() &&
        std::ranges::all_of(dataset_.truth, [](double cell) { return cell == 0; })) {
      throw InputError({source.table->source},
                       "no row has a known label, so there is nothing to learn from");
    }
    for (const Index column : columns) {
      uses_.add(source, column, type.name(), dataset_.multiclass ? "class" : "label");
    }
    if (type.has_values() && !source.table->unnamed && !source.table->libsvm_labels) {
      remember_label_column(source.table->columns[columns.front()].name, type);
    }
    return type.has_values();
  }

  void remember_label_column(const std::string& name, const ColumnType& type) {
    Value types = dataset_.reading.at("types");
    types.set(name, type.description());
    dataset_.reading.set("types", std::move(types));
    if (sources_.labels == sources_.main) {
      dataset_.reading.set(dataset_.multiclass ? "class" : "labels", Value::list({name}));
    }
  }

  SplitRule split_rule(const RowColumns& row_columns) {
    if (row_columns.split_by) {
      return split_by_column(*row_columns.split_by, plan_.keys, model_ != nullptr, uses_, context_,
                             dataset_);
    }
    SplitRule rule = plan_.split;
    for (const Path& file : plan_.train_row_files) {
      rule.train_rows.push_back(parse_row_numbers(read_text(file), file.string(), dataset_.rows()));
    }
    if (rule.type == SplitRule::Type::none && sources_.train_rows) {
      rule.type = SplitRule::Type::listed;
      rule.train_rows.push_back(first_numbers(*sources_.train_rows));
    }
    return rule;
  }

  void finish_for_fitting(const RowColumns& row_columns) {
    const DeclaredTypes& types = plan_.keys.types;
    add_column_hyperedges(row_columns, types, uses_, context_, dataset_);
    add_views(plan_, sources_, uses_, context_, dataset_);
    if (const auto row = row_without_views(); row) {
      throw InputError(
          locate_row(*row),
          fmt::format("row {} has no value in any view; fill it in or remove it",
                      dataset_.ids.empty() ? dataset_.id(*row) : in_quotes(dataset_.id(*row))));
    }
    if (row_columns.group) {
      warn_of_parted_groups(dataset_, context_);
    } else {
      warn_of_unnamed_group(sources_, row_columns, types, dataset_, context_);
    }
    dataset_.columns = uses_.runs(sources_, types);
  }

  void finish_for_model() {
    add_stored_views(*model_, plan_, sources_, context_, dataset_);
    if (const auto row = row_without_views(); row) {
      throw InputError(fmt::format("row {} has none of the model's columns, which are {}",
                                   in_quotes(dataset_.id(*row)),
                                   list_names(dataset_.sources[0].feature_names, 5)));
    }
  }

  /// The first row that nothing describes. An empty text with nothing beside it has no words.
  std::optional<Index> row_without_views() {
    std::vector<Index> rows = dataset_.views.front().missing;
    std::erase_if(rows, [&](Index row) {
      return std::ranges::any_of(dataset_.views, [&](const View& view) { return view.has(row); });
    });
    bool described =
        !dataset_.hyperedges.empty() || !dataset_.graphs.empty() || !dataset_.attached.empty();
    for (std::size_t at = 0; at < dataset_.views.size(); ++at) {
      std::vector<Index>& missing = dataset_.views[at].missing;
      if (holds_only_text(dataset_.sources[at]) && missing.size() < dataset_.rows()) {
        std::erase_if(missing, [&](Index row) { return std::ranges::binary_search(rows, row); });
        described = true;
      }
    }
    return described || rows.empty() ? std::nullopt : std::optional(rows.front());
  }

  Location locate_row(Index row) const {
    const auto holder = std::ranges::find_if(
        sources_.all, [&](const Source& one) { return one.rows[row] != no_index; });
    Location where = holder->table->locate(holder->rows[row], 0);
    where.column = 0;
    return where;
  }

  const LoadOptions& options_;
  std::optional<SparseLabels>* listed_;
  const StoredTable* model_;
  const Context& context_;
  const DataPlan plan_;
  Sources sources_;
  ColumnUses uses_;
  Dataset dataset_;
};

}  // namespace

Dataset load_dataset(const Value& description, const LoadOptions& options, const Context& context) {
  return Loader(description, options, nullptr, context).load();
}

Dataset load_dataset(const Value& description, const LoadOptions& options,
                     std::optional<SparseLabels>& listed, const Context& context) {
  return Loader(description, options, &listed, context).load();
}

}  // namespace hgl
