#include "data/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "data/attached_edges.hpp"
#include "data/columns.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "data/given_edges.hpp"
#include "data/groups.hpp"
#include "data/join.hpp"
#include "data/label_names.hpp"
#include "data/labels.hpp"
#include "data/listed_labels.hpp"
#include "data/splits.hpp"
#include "data/views.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// The mark of the numbers that were read from text, unless the files differ or none shows it.
std::optional<DecimalMark> shown_decimal_mark(const Sources& sources) {
  std::set<DecimalMark> marks;
  for (const Source& source : sources.all) {
    const Table& table = *source.table;
    if (table.mark != DecimalMark::unknown) {
      marks.insert(table.mark);
    }
    for (Index row = 0; row < table.rows() && table.as_typed && marks.empty(); ++row) {
      table.cells.for_each(row, [&](Index, double cell) {
        if (cell > std::floor(cell)) {
          marks.insert(DecimalMark::point);
        }
      });
    }
  }
  return marks.size() == 1 ? std::optional(*marks.begin()) : std::nullopt;
}

/// The steps that fitted rows and new rows share, and the two ways through them.
class Loader {
 public:
  Loader(const Value& description, const LoadOptions& options, const Context& context)
      : description_(description),
        options_(options),
        context_(context),
        plan_(plan_dataset(description, options)),
        sources_(open_sources(plan_, context)) {
    dataset_.name = plan_.name;
    dataset_.reading = Value::map();
  }

  Dataset load_for_fitting(std::optional<SparseLabels>* listed) {
    const DeclaredTypes& types = plan_.keys.types;
    std::vector<const Table*> tables;
    for (const Source& source : sources_.all) {
      tables.push_back(source.table.get());
    }
    types.check_against(tables);
    remember_keys();
    const std::vector<Index> label_columns = take_label_columns();
    if (label_columns.empty() && !sources_.all.empty() && !options_.labels_optional) {
      const Table& table = *sources_.all.front().table;
      throw InputError(
          plan_.where,
          fmt::format("nothing says where the labels are; name them with 'labels' or "
                      "'class' (--labels or --class). The columns of {} are {}",
                      table.source, list_names(column_names(table, visible_columns(table)))));
    }
    const RowColumns row_columns = join_rows();
    read_labels(label_columns, listed);
    if (!label_columns.empty() && !options_.labels_optional && dataset_.truth.is_zero()) {
      throw InputError({sources_.labels->table->source},
                       "no row has a known label, so there is nothing to learn from");
    }
    add_given_edges(plan_, !sources_.all.empty(), context_, dataset_);
    read_split(row_columns);
    check_both_sides(row_columns);
    add_column_hyperedges(row_columns, types, uses_, context_, dataset_);
    fill_in(row_columns);
    const bool guesses_groups = dataset_.groups.empty() && !plan_.keys.has_no_groups;
    if (guesses_groups) {
      guess_groups(sources_, row_columns, types, rows_that_may_train(), uses_, context_, dataset_);
    }
    add_views(plan_, sources_, uses_, context_, dataset_);
    // Nodes with equal features still differ in their edges.
    if (guesses_groups && !has_edges()) {
      group_copies(context_, dataset_);
    }
    keep_groups_whole(context_, dataset_);
    note_rows_without_views();
    dataset_.columns = uses_.runs(sources_, types);
    return std::move(dataset_);
  }

  Dataset load_for(const StoredTable& model) {
    const std::vector<Index> label_columns = take_label_columns();
    const RowColumns row_columns = join_rows();
    const bool labels_are_named = read_labels(label_columns, nullptr);
    if (sources_.all.empty()) {
      // The nodes are the rows.
      add_given_edges(plan_, false, context_.fork(context_.seed()), dataset_);
      dataset_.hyperedges.clear();
      dataset_.graphs.clear();
    }
    align_labels(model, labels_are_named, dataset_);
    read_split(row_columns);
    Mismatches mismatches(plan_.keys.allows_mismatch, model.rows, context_);
    attach_given_edges(plan_, model, mismatches, context_, dataset_);
    join_stored_hyperedges(row_columns, model, context_, dataset_);
    fill_in(row_columns);
    require_edge_sets(model, mismatches, dataset_);
    add_stored_views(model, plan_, sources_, context_, mismatches, dataset_);
    if (!has_edges() && rows_without_views().size() == dataset_.rows()) {
      throw InputError("the new data has none of the model's columns, which are " +
                       list_names(dataset_.sources[0].feature_names, 5));
    }
    note_rows_without_views();
    dataset_.odd_cells = mismatches.take_cells();
    if (!plan_.keys.has_no_groups) {
      dataset_.fitted_rows = model.fitted_among(dataset_);
    }
    return std::move(dataset_);
  }

 private:
  /// Those by which new data must be read too.
  void remember_keys() {
    if (const std::optional<DecimalMark> mark = shown_decimal_mark(sources_)) {
      dataset_.reading.set("decimal", mark == DecimalMark::comma ? "comma" : "point");
    }
    for (const char* key : {"types", "unknown", "missing", "decimal"}) {
      if (const Value* given = given_in(description_, key)) {
        dataset_.reading.set(key, *given);
      }
    }
  }

  std::vector<Index> take_label_columns() {
    std::vector<Index> columns;
    if (sources_.labels != nullptr) {
      columns = find_label_columns(*sources_.labels->table, plan_, options_.model, context_);
      for (const Index column : columns) {
        sources_.labels->taken[column] = true;
      }
    }
    return columns;
  }

  RowColumns join_rows() {
    RowColumns row_columns(plan_.keys, sources_, options_.model);
    join_sources(sources_, plan_, row_columns, options_, context_, dataset_);
    for (const Source& source : sources_.all) {
      if (source.id_column != no_index) {
        uses_.add(source, source.id_column, "category", "id");
      }
    }
    return row_columns;
  }

  /// Returns whether the rows name their labels.
  bool read_labels(const std::vector<Index>& columns, std::optional<SparseLabels>* listed) {
    if (columns.empty()) {
      dataset_.truth.set_size(0, sources_.all.empty() ? 0 : sources_.all.front().rows.size());
      return false;
    }
    const Source& source = *sources_.labels;
    const ColumnType type =
        read_truth(columns,
                   {source, plan_, sources_.train_rows.value_or(source.rows.size()), options_.model,
                    context_, listed},
                   dataset_);
    name_numbered_labels(plan_.labels.value_or(TablePart()), options_.model, context_, dataset_);
    for (const Index column : columns) {
      uses_.add(source, column, type.name(), dataset_.multiclass ? "class" : "label");
    }
    if (type.has_values() && !source.table->unnamed && !source.table->libsvm_labels) {
      remember_label_column(source.table->columns[columns.front()].name, type);
    }
    return type.has_values();
  }

  void remember_label_column(const std::string& name, const ColumnType& type) {
    Value types = given_in(dataset_.reading, "types") != nullptr ? dataset_.reading.at("types")
                                                                 : Value::map();
    types.set(name, type.description());
    dataset_.reading.set("types", std::move(types));
    if (sources_.labels == sources_.main) {
      dataset_.reading.set(dataset_.multiclass ? "class" : "labels", Value::list({name}));
    }
  }

  void read_split(const RowColumns& row_columns) {
    SplitRule& rule = dataset_.split;
    if (row_columns.split_by) {
      rule = split_by_column(*row_columns.split_by, plan_.keys, uses_, context_, dataset_);
      return;
    }
    rule = plan_.split;
    for (const Path& file : plan_.train_row_files) {
      rule.train_rows.push_back(parse_row_numbers(read_text(file), file.string(), dataset_.rows()));
    }
    if (rule.type == SplitRule::Type::none && sources_.train_rows) {
      rule.type = SplitRule::Type::listed;
      rule.train_rows.push_back(first_numbers(*sources_.train_rows));
    }
  }

  void check_both_sides(const RowColumns& row_columns) const {
    const SplitRule& rule = dataset_.split;
    if (row_columns.split_by && (rule.train_rows.front().empty() || rule.test_rows.empty())) {
      const bool all_train = rule.test_rows.empty();
      throw InputError(
          plan_.keys.split_from.location(),
          fmt::format("{} row is before {} in column {}, which leaves no {} rows",
                      all_train ? "every" : "no", in_quotes(plan_.keys.split_from.text()),
                      in_quotes(row_columns.split_by->name()), all_train ? "test" : "training"));
    }
  }

  std::vector<Index> rows_that_may_train() const {
    return dataset_.split.type == SplitRule::Type::listed ? choose_split(dataset_, 0, 0).train
                                                          : first_numbers(dataset_.rows());
  }

  /// The caller's part, and the groups that were asked for, which may be parts of the caller's ids.
  void fill_in(const RowColumns& row_columns) {
    if (options_.fill_in) {
      options_.fill_in(dataset_);
    }
    const std::optional<GroupRule>& rule = plan_.keys.group_rule;
    if (!rule || !dataset_.groups.empty()) {
      return;
    }
    if (const auto& column = row_columns.group) {
      uses_.add(*column->source, column->column, "category", "group");
    } else if (options_.model != nullptr && (!rule->column.is_null() || dataset_.ids.empty())) {
      return;
    }
    set_groups(row_columns.group, *rule, dataset_);
  }

  bool has_edges() const {
    return !dataset_.hyperedges.empty() || !dataset_.graphs.empty() || !dataset_.attached.empty();
  }

  std::vector<std::string> rows_without_views() const {
    std::vector<std::string> ids;
    for (const Index row : dataset_.views.front().missing) {
      if (std::ranges::none_of(dataset_.views, [&](const View& view) { return view.has(row); })) {
        ids.push_back(dataset_.id(row));
      }
    }
    return ids;
  }

  void note_rows_without_views() const {
    if (const std::vector<std::string> ids = rows_without_views(); !ids.empty() && !has_edges()) {
      context_.note(fmt::format("no label is predicted for {} with no value in any view: {}",
                                counted(ids.size(), "row"), list_names(ids, 5)));
    }
  }

  const Value& description_;
  const LoadOptions& options_;
  const Context& context_;
  const DataPlan plan_;
  Sources sources_;
  ColumnUses uses_;
  Dataset dataset_;
};

}  // namespace

Dataset load_dataset(const Value& description, const LoadOptions& options, const Context& context) {
  if (const StoredTable* model = options.model) {
    return Loader(model->complete(description), options, context).load_for(*model);
  }
  return Loader(description, options, context).load_for_fitting(nullptr);
}

Dataset load_dataset(const Value& description, const LoadOptions& options,
                     std::optional<SparseLabels>& listed, const Context& context) {
  return Loader(description, options, context).load_for_fitting(&listed);
}

}  // namespace hgl
