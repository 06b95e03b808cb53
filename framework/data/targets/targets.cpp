// Finds the columns that hold the targets, and reads them as the truth.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "data/loader.hpp"
#include "data/table/columns.hpp"
#include "data/targets/label_values.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Gives each labelled row exactly one positive and no unknown, or refuses it.
void check_one_class_a_row(const Source& source, Index column, Dataset& dataset) {
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    double* first = column_start(dataset.task.labels, row);
    double* last = first + dataset.task.labels.n_rows;
    const std::size_t positives = std::count(first, last, 1.0);
    if (positives > 1) {
      throw InputError(
          source.table->locate(source.rows[row], column),
          fmt::format("row {} has {} labels, but 'task: multiclass' allows one", row, positives));
    }
    if (positives == 1) {
      std::replace(first, last, 0.0, -1.0);
    } else {
      std::fill(first, last, 0.0);
    }
  }
}

std::vector<Index> meka_columns(const Table& table, bool at_other_end = false) {
  const std::size_t count = std::abs(table.meka_labels);
  std::vector<Index> columns(count <= table.columns.size() ? count : 0);
  std::iota(columns.begin(), columns.end(),
            (table.meka_labels > 0) != at_other_end ? 0 : table.columns.size() - columns.size());
  return columns;
}

/// Some published files have the sign of -C wrong. The columns at their other end are then labels
/// too, and leave far fewer rows with none.
void check_meka_end(const LabelReading& reading, const Dataset& dataset) {
  const auto rows_without = [](const Dataset& data) {
    return arma::accu(arma::max(data.task.labels, 0) < 0);
  };
  const Table& table = *reading.source.table;
  if (dataset.task.labels.n_rows < 2 || 5 * rows_without(dataset) <= dataset.rows()) {
    return;
  }
  Dataset other;
  try {
    read_label_columns(meka_columns(table, true), reading, other);
  } catch (const InputError&) {
    return;
  }
  if (2 * rows_without(other) < rows_without(dataset)) {
    throw InputError(
        {table.source},
        fmt::format(
            "the labels from -C {0} look wrong: {1} of {2} rows have none of them, and the columns "
            "at the other end fit better. Set 'labels: {{first: {3}}}' or 'labels: {{last: {3}}}', "
            "or name them with --labels",
            table.meka_labels, rows_without(dataset), dataset.rows(), dataset.task.labels.n_rows));
  }
}

/// Columns by their whole names, which are no patterns. Absent ones are refused if `listed_in`.
std::vector<Index> columns_named(const Table& table, const std::vector<std::string>& names,
                                 const Path& listed_in) {
  const ColumnFinder finder(table);
  std::set<Index> columns;
  for (const std::string& name : names) {
    if (const Index column = finder.find(name); column != no_index) {
      columns.insert(column);
    } else if (!listed_in.empty()) {
      throw InputError(
          {listed_in.string()},
          fmt::format("label {} is not a column of {}; {}", in_quotes(name), table.source,
                      suggest(name, column_names(table, visible_columns(table)))));
    }
  }
  return {columns.begin(), columns.end()};
}

/// The columns named as the model's labels, but for those that it reads itself: classes are often
/// named 0, 1, 2, and so are the features of a matrix.
std::vector<Index> model_label_columns(const Table& table, const Encoder& model) {
  std::set<std::string_view> in_use{model.id_column};
  for (const ViewEncoder& view : model.views) {
    in_use.insert(view.source.feature_names.begin(), view.source.feature_names.end());
    for (const TypedColumn& column : view.source.typed) {
      in_use.insert(column.name);
    }
  }
  for (const auto& set : model.hyperedges) {
    in_use.insert(set.second.name);
  }
  std::vector<Index> columns = columns_named(table, model.label_names, {});
  std::erase_if(columns, [&](Index column) { return in_use.contains(table.columns[column].name); });
  return columns;
}

std::vector<Index> given_label_columns(const Table& table, const DataPlan& plan, bool optional) {
  if (!plan.mulan_file.empty()) {
    const std::vector<std::string> names =
        parse_mulan_labels(read_text(plan.mulan_file), plan.mulan_file.string());
    return columns_named(table, names, optional ? Path() : plan.mulan_file);
  }
  if (const Value& choice = plan.labels->columns; !choice.is_null()) {
    return choose_columns(table, choice, optional);
  }
  if (table.libsvm_labels) {
    return {0};
  }
  if (table.meka_labels != 0) {
    return meka_columns(table);
  }
  std::vector<Index> columns = visible_columns(table);
  std::erase(columns, table.id_column);
  if (columns.size() > 1 && !table.unnamed && table.id_column == no_index) {
    std::erase(columns, plan.id.is_null()
                            ? guess_id_column(table, std::vector<bool>(table.columns.size()), true)
                            : choose_column(table, plan.id, true));
  }
  return columns;
}

/// Replaces each label's number by that line of the part's `names` file, if it has one.
void name_numbered_labels(const TablePart& labels, const Context& context, Dataset& dataset) {
  if (labels.names.empty()) {
    return;
  }
  const std::string source = labels.names.string();
  const std::string text = read_text(labels.names, labels.encoding);
  std::vector<std::string_view> names;
  Lines lines(text, source);
  for (std::string_view line; lines.next(line);) {
    names.push_back(line);
  }
  // New rows may lack label 0, so the model keeps where the numbers start.
  const char* const key = "labels from 0";
  const bool from_0 =
      std::ranges::count(dataset.task.label_names, "0") > 0 || dataset.reading.find(key) != nullptr;
  if (from_0) {
    dataset.reading.set(key, true);
  }
  Dictionary distinct;
  for (std::string& label : dataset.task.label_names) {
    const std::size_t place = read_count(label).value_or(no_index) - (from_0 ? 0 : 1);
    if (place >= names.size() || names[place].empty()) {
      throw InputError({source, place < names.size() ? place + 1 : 0},
                       fmt::format("it has no name for label {}; its first line names label {}",
                                   in_quotes(label), from_0 ? 0 : 1));
    }
    if (distinct.find(names[place]) != no_index) {
      throw InputError({source, place + 1},
                       fmt::format("two labels are named {}; rename one", in_quotes(names[place])));
    }
    distinct.add(names[place]);
    label = names[place];
  }
  if (names.size() > dataset.task.label_names.size()) {
    context.note(fmt::format("the first line of {} is taken as the name of label {}", source,
                             from_0 ? 0 : 1));
  }
}

/// Returns the type of the columns.
ColumnType read_truth(const std::vector<Index>& columns, const LabelReading& reading,
                      Dataset& dataset) {
  const DataPlan& plan = reading.plan;
  const Table& table = *reading.source.table;
  if (dataset.task.continuous) {
    read_value_columns(columns, reading, dataset);
    return {ColumnType::Kind::number};
  }
  ColumnType type{ColumnType::Kind::flag};
  dataset.task.multiclass = plan.multiclass.value_or(plan.has_class);
  if (columns.size() == 1 &&
      (plan.has_class || dataset.task.multiclass || (table.libsvm_labels && columns.front() == 0) ||
       holds_label_names(columns.front(), reading))) {
    type = read_named_labels(columns.front(), reading, dataset);
  } else {
    read_label_columns(columns, reading, dataset);
    if (!plan.labels && table.meka_labels != 0 && reading.fitted.empty()) {
      check_meka_end(reading, dataset);
    }
  }
  if (plan.blank_is_negative.value_or(false)) {
    dataset.reading.set("blank", "negative");
  }
  if (dataset.task.multiclass) {
    check_one_class_a_row(reading.source, columns.front(), dataset);
  }
  return type;
}

/// Puts the truth in the order of the fitted labels. One that the new data lacks is unknown, unless
/// its rows `deny_others` by naming their own.
void align_labels(const std::vector<std::string>& fitted, bool deny_others, Dataset& dataset) {
  const std::vector<Index> places = places_among(dataset.task.label_names, fitted);
  const arma::mat given = std::move(dataset.task.labels);
  dataset.task.label_names = fitted;
  allocate_truth(dataset, given.n_cols);
  dataset.task.labels.fill(dataset.task.targets().unknown());
  for (std::size_t row = 0; row < given.n_cols; ++row) {
    const std::span cells(column_start(given, row), given.n_rows);
    if (deny_others && std::ranges::any_of(cells, [](double cell) { return cell != 0; })) {
      dataset.task.labels.col(row).fill(-1);
    }
    for (std::size_t label = 0; label < cells.size(); ++label) {
      if (places[label] != no_index) {
        dataset.task.labels(places[label], row) = cells[label];
      }
    }
  }
}

}  // namespace

std::vector<Index> find_target_columns(const Table& table, const Loader& loader) {
  const DataPlan& plan = loader.plan;
  const Context& context = loader.context;
  const Encoder* model = loader.options.model;
  if (plan.labels) {
    std::vector<Index> columns = given_label_columns(table, plan, model != nullptr);
    const auto is_ignored = [&](Index column) {
      return plan.keys.types.is(table.columns[column].name, ColumnType::Kind::ignore);
    };
    if (!std::ranges::all_of(columns, is_ignored)) {
      std::erase_if(columns, is_ignored);
    }
    if (plan.has_class && columns.size() > 1) {
      throw InputError(
          plan.labels->where,
          fmt::format("the class is one column, but {} of {} are chosen ({}); choose "
                      "one with 'column', or use 'labels' with 'task: multiclass'",
                      columns.size(), table.source, list_names(column_names(table, columns), 5)));
    }
    if (table.meka_labels != 0 && columns != meka_columns(table)) {
      context.note(fmt::format("the labels that were given override the -C {} in {}",
                               table.meka_labels, table.source));
    }
    return columns;
  }
  if (table.libsvm_labels) {
    return {0};
  }
  if (model != nullptr) {
    return model_label_columns(table, *model);
  }
  std::vector<Index> columns = meka_columns(table);
  if (!columns.empty()) {
    context.note(fmt::format("following -C {} in {}, the labels are {}", table.meka_labels,
                             table.source, list_names(column_names(table, columns), 10)));
  } else {
    columns = visible_columns(table);
    std::erase_if(columns, [&](Index column) { return table.columns[column].hierarchy.empty(); });
  }
  return columns;
}

void read_targets(Loader& loader, const std::vector<std::string>& fitted_labels) {
  const std::vector<Index>& columns = loader.target_columns;
  const Sources& sources = loader.sources;
  Dataset& dataset = loader.dataset;
  const bool fitted_classes = dataset.task.multiclass;
  if (fitted_labels.empty()) {
    dataset.task.continuous = loader.plan.has_values;
  } else if (loader.plan.has_values && !dataset.task.continuous) {
    throw InputError(loader.plan.labels->where,
                     "the model predicts labels or classes, so the new data can have no 'values'");
  }
  const char* role = dataset.task.continuous ? "value" : "label";
  ColumnType type;
  if (!columns.empty()) {
    const Source& source = *sources.labels;
    const std::size_t training_rows =
        fitted_labels.empty() ? sources.train_rows.value_or(source.rows.size()) : 0;
    type = read_truth(
        columns,
        {source, loader.plan, training_rows, fitted_labels, loader.context, loader.options.listed},
        dataset);
    name_numbered_labels(loader.plan.labels.value_or(TablePart()), loader.context, dataset);
  } else if (!sources.all.empty()) {
    dataset.task.labels.set_size(0, sources.all.front().rows.size());
  }
  for (const Index column : columns) {
    loader.use({sources.labels, column}, type.name(), dataset.task.multiclass ? "class" : role);
  }
  if (!fitted_labels.empty()) {
    dataset.task.multiclass = fitted_classes;
    align_labels(fitted_labels, type.has_values() || fitted_classes, dataset);
  } else if (type.has_values() && !sources.labels->table->unnamed &&
             !sources.labels->table->libsvm_labels) {
    // New data names its labels in the same column, and in the same way.
    const std::string& name = sources.labels->table->columns[columns.front()].name;
    Value types = dataset.reading.find("types") != nullptr ? dataset.reading.at("types") : Value();
    types.set(name, type.description());
    dataset.reading.set("types", std::move(types));
    if (sources.labels == sources.main) {
      dataset.reading.set(dataset.task.multiclass ? "class" : "labels", Value::list({name}));
    }
  }
}

}  // namespace hgl
