#include "data/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "data/columns.hpp"
#include "data/formats/text_file.hpp"
#include "data/stored_columns.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Whether the value is the second of the two words that it may be.
bool is_second_word(const Value& value, const std::string& key, const std::string& first,
                    const std::string& second) {
  if (value.text() != first && value.text() != second) {
    throw InputError(value.location(), fmt::format("'{}' must be {} or {}, not {}", key, first,
                                                   second, in_quotes(value.text())));
  }
  return value.text() == second;
}

std::string given_name(const Value& description) {
  const Value* name = description.is_map() ? given_in(description, "name") : nullptr;
  return name != nullptr ? name->text() : Path(description.location().file).stem().string();
}

class Planner {
 public:
  Planner(const Value& description, const LoadOptions& options)
      : description_(description), files_(description, options, given_name(description)) {}

  DataPlan plan() {
    check_keys(description_, {"hgl",        "name",    "data",     "train",    "test",  "id",
                              "labels",     "class",   "task",     "blank",    "views", "split",
                              "hyperedges", "graphs",  "header",   "encoding", "group", "types",
                              "unknown",    "decimal", "mismatch", "missing"},
               "a data set file");
    if (given("hgl") != nullptr) {
      check_format_version(description_);
    }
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
    if (const Value* task = given("task")) {
      plan_.multiclass = is_second_word(*task, "task", "multilabel", "multiclass");
    }
    if (const Value* blank = given("blank")) {
      plan_.blank_is_negative = is_second_word(*blank, "blank", "unknown", "negative");
    }
    if (labels == nullptr) {
      return;
    }
    plan_.labels = TablePart{.where = labels->location()};
    if (labels->is_map() && labels->find("first") == nullptr && labels->find("last") == nullptr) {
      const std::string columns = plan_.has_class ? "column" : "columns";
      check_keys(*labels, with_file_keys({columns, "names", "first", "last"}),
                 plan_.has_class ? "'class'" : "'labels'");
      plan_.labels = files_.part(*labels, columns);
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
      if (!view.is_null()) {
        check_keys(view, with_file_keys({"columns", "transform"}), "view " + in_quotes(name));
      }
      const Value* transforms = given_in(view, "transform");
      plan_.views.push_back(
          {name, files_.part(view, "columns"),
           transforms != nullptr ? one_or_many(*transforms) : std::vector<Value>()});
      need_table(plan_.views.back().part, view);
    }
  }

  void read_split() {
    const Value* split = given("split");
    if (split == nullptr || !plan_.keys.split_by.is_null()) {
      return;
    }
    check_keys(*split, {"train", "test_fraction", "per_class", "folds", "by", "from"}, "'split'");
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
      if (value.number() <= 0 || value.number() >= 1) {
        throw InputError(value.location(), "'test_fraction' must be above 0 and below 1");
      }
    } else {
      plan_.split.type = key == "folds" ? Type::folds : Type::per_class;
      plan_.split.amount = whole_number(value, key, key == "folds" ? 2 : 1, limits::rows);
    }
  }

  void read_edge_files(const std::string& key, std::map<std::string, EdgePlan>& files) {
    const Value* sets = given(key);
    if (sets == nullptr) {
      return;
    }
    if (!sets->is_map()) {
      throw InputError(sets->location(),
                       fmt::format("'{0}' gives each file a name, as in {0}: {{mine: FILE}}", key));
    }
    for (const auto& [name, value] : sets->entries()) {
      if (key != "hyperedges" || !plan_.keys.hyperedges.contains(name)) {
        files[name] = plan_edges(value, key == "hyperedges", files_);
      }
    }
  }

  const Value& description_;
  FilePlanner files_;
  DataPlan plan_;
};

/// Codes and lists may look like numbers, as 007 and 3,8 do, and must not be read as such.
std::function<bool(const std::string&)> text_columns(const DataPlan& plan,
                                                     const StoredTable* model) {
  std::set<std::string> names = model != nullptr ? model->text_columns : std::set<std::string>();
  std::vector<Value> choices{plan.keys.group, plan.keys.split_by};
  for (const auto& set : plan.keys.hyperedges) {
    choices.push_back(set.second);
  }
  if (plan.labels && !plan.has_class) {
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
