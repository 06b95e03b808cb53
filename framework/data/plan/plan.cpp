#include "data/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "data/encoder/encoder.hpp"
#include "data/formats/text_file.hpp"
#include "data/table/columns.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Checks every key. An entry that is only a file's name, or empty, becomes a map first.
Value with_checked_keys(Value description) {
  if (description.is_map() && given_in(description, "hgl") != nullptr) {
    check_format_version(description);
  }
  for (const std::string key :
       {"views", "hyperedges", "graphs", "label_views", "label_hyperedges", "label_graphs"}) {
    const Value* given = given_in(description, key);
    if (given == nullptr) {
      continue;
    }
    if (!given->is_map()) {
      throw InputError(
          given->location(),
          fmt::format("'{0}' gives each entry a name, as in {0}: {{mine: FILE}}", key));
    }
    Value entries = *given;
    for (const auto& [name, entry] : given->entries()) {
      if (entry.is_null() || entry.is_scalar()) {
        entries.set(name, Value::map({{"file", entry}}).locate(entry.location()));
      }
    }
    description.set(key, std::move(entries));
  }
  return resolve_parameters(dataset_parameters(), description, "a data set file");
}

std::string given_name(const Value& description) {
  const Value* name = description.is_map() ? given_in(description, "name") : nullptr;
  return name != nullptr ? name->text() : Path(description.location().file).stem().string();
}

class Planner {
 public:
  Planner(const Value& description, const LoadOptions& options)
      : description_(with_checked_keys(description)),
        files_(description_, options, given_name(description_)) {}

  DataPlan plan() {
    plan_.where = description_.location();
    plan_.name = given_name(description_);
    plan_.keys = read_table_keys(description_);
    read_tables();
    if (const Value* id = given("id")) {
      check_column_choice(*id);
      plan_.id = *id;
    }
    if (const Value* missing = given("missing")) {
      plan_.missing = *missing;
    }
    read_edge_files("hyperedges", plan_.hyperedges);
    read_edge_files("graphs", plan_.graphs);
    read_labels();
    read_views();
    read_split();
    read_label_axis();
    plan_.files = files_.files();
    if (plan_.files.size() == plan_.train_row_files.size()) {
      throw InputError(plan_.where,
                       "the data set names no data; give 'data', or 'train' and 'test'");
    }
    if (plan_.name.empty()) {
      plan_.name = without_compression(plan_.files.front()).stem().string();
    }
    std::vector<Path> distinct;
    for (const Path& file : plan_.files) {
      if (std::find(distinct.begin(), distinct.end(), file) == distinct.end()) {
        distinct.push_back(file);
      }
    }
    plan_.files = std::move(distinct);
    return std::move(plan_);
  }

 private:
  const Value* given(std::string_view key) const { return given_in(description_, key); }

  void read_tables() {
    const Value* data = given("data");
    const Value* train = given("train");
    const Value* test = given("test");
    if (data != nullptr && (train != nullptr || test != nullptr)) {
      throw InputError(data->location(), "give either 'data', or 'train' and 'test'");
    }
    if ((train == nullptr) != (test == nullptr)) {
      throw InputError((train != nullptr ? train : test)->location(),
                       "'train' and 'test' go together; for one table use 'data'");
    }
    for (const Value* table : {data, train, test}) {
      if (table != nullptr) {
        plan_.tables.push_back(files_.table(*table));
      }
    }
    if (data != nullptr && is_hif_file(plan_.tables.front().file)) {
      plan_.hyperedges["all"] = {plan_.tables.front()};
      plan_.tables.clear();
    }
  }

  void need_table(TablePart& chosen, const Value& entry) {
    files_.default_to_hif(chosen, entry, !plan_.tables.empty());
    if (chosen.file.empty() && plan_.tables.empty()) {
      throw InputError(chosen.where,
                       "there is no table to take these columns from; give 'data' or a 'file'");
    }
  }

  void read_labels() {
    const Value* labels = given("labels");
    if (const Value* classes = given("class")) {
      if (labels != nullptr) {
        throw InputError(classes->location(), "give 'labels' or 'class', not both");
      }
      labels = classes;
      plan_.has_class = true;
    }
    if (const Value* values = given("values")) {
      for (const char* key : {"labels", "class", "task"}) {
        if (given(key) != nullptr) {
          throw InputError(values->location(), fmt::format("give 'values' or '{}', not both", key));
        }
      }
      labels = values;
      plan_.has_values = true;
    }
    if (const Value* task = given("task")) {
      plan_.multiclass = task->text() == "multiclass";
    }
    if (const Value* blank = given("blank")) {
      plan_.blank_is_negative = blank->text() == "negative";
      if (plan_.has_values && *plan_.blank_is_negative) {
        throw InputError(blank->location(), "an empty value is unknown, and cannot be negative");
      }
    }
    if (labels == nullptr) {
      return;
    }
    plan_.labels = TablePart{.where = labels->location()};
    if (labels->is_map() && labels->find("first") == nullptr && labels->find("last") == nullptr) {
      const Value entry = resolve_parameters(label_keys(plan_.has_class), *labels,
                                             plan_.has_class    ? "'class'"
                                             : plan_.has_values ? "'values'"
                                                                : "'labels'");
      plan_.labels = files_.part(entry, plan_.has_class ? "column" : "columns");
    } else if (!plan_.has_class && labels->is_scalar() &&
               format_extension(labels->text()) == ".xml") {
      plan_.mulan_file = files_.file(*labels);
    } else {
      check_column_choice(*labels);
      plan_.labels->columns = *labels;
    }
    need_table(*plan_.labels, *labels);
  }

  void read_views() {
    const Value* views = given("views");
    if (views == nullptr) {
      return;
    }
    for (const auto& [name, view] : views->entries()) {
      const Value* transforms = given_in(view, "transform");
      plan_.views.push_back(
          {name, files_.part(view, "columns"),
           transforms != nullptr ? one_or_many(*transforms) : std::vector<Value>()});
      const Value* kind = given_in(view, "kind");
      plan_.views.back().is_similarity = kind != nullptr && kind->text() == "similarity";
      if (plan_.views.back().is_similarity && transforms != nullptr) {
        throw InputError(transforms->location(),
                         "similarities are used as they are, with no 'transform'");
      }
      need_table(plan_.views.back().part, view);
    }
  }

  void read_label_axis() {
    for (const std::string key : {"views", "hyperedges", "graphs"}) {
      const Value* entries = given("label_" + key);
      if (entries == nullptr || entries->entries().empty()) {
        continue;
      }
      for (const auto& [name, entry] : entries->entries()) {
        if (const TablePart part = files_.part(entry, "columns");
            part.file.empty() || !part.test_file.empty()) {
          throw InputError(entry.location(),
                           fmt::format("each entry of 'label_{}' needs one 'file'", key));
        }
      }
      plan_.label_axis.set(key, *entries);
    }
    for (const char* key : {"encoding", "decimal"}) {
      if (given(key) != nullptr && !plan_.label_axis.is_null()) {
        plan_.label_axis.set(key, *given(key));
      }
    }
  }

  void read_split() {
    const Value* split = given("split");
    if (split == nullptr || !plan_.keys.split_by.is_null()) {
      return;
    }
    if (split->entries().size() != 1) {
      throw InputError(
          split->location(),
          "'split' takes exactly one of train, test_fraction, per_class, folds and by");
    }
    using Type = SplitRule::Type;
    const auto& [key, value] = split->entries().front();
    if (key == "train") {
      plan_.split.type = Type::listed;
      for (const Value& name : one_or_many(value)) {
        plan_.train_row_files.push_back(files_.file(name));
      }
      if (plan_.train_row_files.empty()) {
        throw InputError(value.location(), "'train' needs at least one file of row numbers");
      }
    } else if (key == "test_fraction") {
      plan_.split = {Type::test_fraction, {}, value.number()};
      if (value.number() == 1) {
        throw InputError(value.location(), "'test_fraction' must be below 1");
      }
    } else {
      if (key == "per_class" && plan_.has_values) {
        throw InputError(value.location(),
                         "values have no classes; split by 'test_fraction' or 'folds'");
      }
      plan_.split.type = key == "folds" ? Type::folds : Type::per_class;
      plan_.split.amount = value.number();
    }
  }

  void read_edge_files(const std::string& key, std::map<std::string, EdgePlan>& files) {
    const Value* sets = given(key);
    if (sets == nullptr) {
      return;
    }
    for (const auto& [name, value] : sets->entries()) {
      if (key != "hyperedges" || !plan_.keys.hyperedges.contains(name)) {
        files[name] = files_.edges(value, key == "hyperedges");
      }
    }
  }

  const Value description_;
  FilePlanner files_;
  DataPlan plan_;
};

/// Codes and lists may look like numbers, as 007 and 3,8 do, and must not be read as such.
std::function<bool(const std::string&)> text_columns(const DataPlan& plan, const Encoder* model) {
  std::set<std::string> names = model != nullptr ? model->text_columns : std::set<std::string>();
  std::vector<Value> choices{plan.keys.group, plan.keys.split_by};
  for (const auto& set : plan.keys.hyperedges) {
    choices.push_back(set.second);
  }
  if (plan.labels && !plan.has_class && !plan.has_values) {
    choices.push_back(plan.labels->columns);
  }
  for (const Value& choice : choices) {
    if (const std::vector<Value> items = one_or_many(choice);
        items.size() == 1 && items[0].is_scalar()) {
      names.insert(loose_name(items[0].text()));
    }
  }
  return [names, types = plan.keys.types](const std::string& column) {
    const ColumnType* type = types.find(column);
    const bool is_index = column.empty() || column.starts_with("Unnamed: ");
    return !is_index && (type != nullptr ? type->kind != ColumnType::Kind::number &&
                                               type->kind != ColumnType::Kind::flag
                                         : names.contains(loose_name(column)));
  };
}

}  // namespace

DataPlan plan_dataset(const Value& description, const LoadOptions& options) {
  DataPlan plan = Planner(description, options).plan();
  plan.keeps_text = text_columns(plan, options.model);
  return plan;
}

std::vector<Path> check_dataset(const Value& description, const LoadOptions& options) {
  return plan_dataset(description, options).files;
}

}  // namespace hgl
