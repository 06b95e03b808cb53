#include "cli/data_options.hpp"

#include <algorithm>
#include <array>

#include "support/text/checks.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::cli {
namespace {

bool has_extension(const std::string& file, const std::string& extension) {
  return lowercase(file).ends_with(extension);
}

Value pattern_list(const std::string& patterns) {
  std::vector<Value> items;
  for (const std::string& pattern : split_text(patterns, ',')) {
    items.emplace_back(std::string(trim(pattern)));
  }
  return Value::list(std::move(items));
}

/// Columns' names hold dots too, so a file is known by being there or by its extension.
bool names_file(const std::string& text, const Path& data_dir) {
  std::error_code error;
  const auto has = [&](const char* extension) { return has_extension(text, extension); };
  return is_regular_file(Path(text), error) || is_regular_file(data_dir / text, error) ||
         std::ranges::any_of(
             std::array{".csv", ".tsv", ".txt", ".gz", ".xlsx", ".npy", ".npz", ".mtx"}, has);
}

Value views_of(const std::vector<std::string>& options, const Path& data_dir) {
  Value views = Value::map();
  for (const std::string& option : options) {
    const std::size_t equals = option.find('=');
    if (equals == 0 || equals == std::string::npos ||
        views.find(option.substr(0, equals)) != nullptr) {
      throw InputError("--view takes NAME=PATTERN or NAME=FILE, with a new name each time, not " +
                       in_quotes(option));
    }
    const std::string taken = option.substr(equals + 1);
    views.set(option.substr(0, equals), names_file(taken, data_dir)
                                            ? Value::map({{"file", taken}})
                                            : Value::map({{"columns", pattern_list(taken)}}));
  }
  return views;
}

/// `dx=list`, `tags=list:#` or `day=date:dmy`.
Value types_of(const std::vector<std::string>& options) {
  Value types = Value::map();
  for (const std::string& option : options) {
    // A separator may be `=` itself, so the search starts before the colon that leads it.
    const std::size_t colon = option.find(':', option.find('='));
    const std::size_t equals = option.rfind('=', colon);
    if (equals == 0 || equals == std::string::npos) {
      throw InputError("--type takes PATTERN=TYPE, such as ward=category, not " +
                       in_quotes(option));
    }
    Value type = option.substr(0, colon).substr(equals + 1);
    if (colon != std::string::npos) {
      const char* detail = type.text() == "date" ? "order" : "separator";
      type = Value::map({{"type", type}, {detail, option.substr(colon + 1)}});
    }
    const Value patterns = pattern_list(option.substr(0, equals));
    for (const Value& pattern : patterns.items()) {
      types.set(pattern.text(), type);
    }
  }
  return types;
}

}  // namespace

void DataOptions::declare(Options& options) {
  options.required("--data", "DATA", data, "A data set file (.yaml), or a table");
  options.add("--test", "FILE", test, "A table of test rows, whose labels are hidden");
  options.add("--labels", "XML|PATTERNS", labels,
              "The label columns: a Mulan XML file, or names and patterns with commas");
  options.add("--class", "COLUMN", class_column, "The class column of multi-class data");
  options.add("--values", "PATTERNS", values, "The columns of numbers to predict, with commas");
  options.add("--id", "COLUMN", id, "The column that names the rows, or none");
  options.add("--blank", "unknown|negative", blank, "What an empty label cell means");
  options.add("--view", "NAME=PATTERNS|FILE", views,
              "A view and its columns, or its own file; give it once a view");
  options.add("--type", "PATTERNS=TYPE", types,
              "number, flag, category, list, text, date or ignore; also list:SEPARATOR, date:dmy");
  options.add("--unknown", "VALUES", unknown,
              "Label or class values that mean unknown, with commas");
  options.add("--missing", "VALUES", missing, "More marks for a missing value, with commas");
  options.add("--group", "COLUMN", group, "Rows with the same value here are never parted");
  options.add("--hyperedges", "COLUMN", hyperedges,
              "A hyperedge for each value, or each item of a list; give it once a column");
  options.flag("--no-header", no_header,
               "The first line is a row; the columns are 0, 1, 2 and so on");
  options.flag("--header", header, "The first line names the columns");
  options.add("--sheet", "NAME", sheet,
              "The sheet of a workbook, by its name or its number from 1");
  options.add("--skip", "N", skip, "The lines above the table; no other line is passed over");
  options.flag("--transpose", transpose, "Each column of the table is an instance");
  options.add("--encoding", "NAME", encoding, "The table's character set, such as cp1251");
  options.add("--decimal", "point|comma", decimal, "The decimal mark in numbers such as 1,234");
  options.add("--mismatch", "stop|allow", mismatch,
              "For predict: whether new data unlike the fitted data is scored");
  options.add("--train-rows", "FILE", train_rows,
              "Numbers of the training rows, from 0; overrides the split");
}

Value DataOptions::table(const std::string& file) const {
  Value entry = Value::map({{"file", file}});
  for (const auto& [key, text] :
       {std::pair("sheet", sheet), {"skip", skip}, {"transpose", transpose ? "true" : ""}}) {
    if (!text.empty()) {
      entry.set(key, text);
    }
  }
  return entry.entries().size() > 1 ? entry : Value(file);
}

Value DataOptions::description(const Path& data_dir) const {
  Value description = Value::map({{"hgl", format_version}});
  if (has_extension(data, ".yaml") || has_extension(data, ".yml")) {
    if (!(test + labels + class_column + values + id + blank + unknown + sheet + skip).empty() ||
        transpose || (!group.empty() && group != "none") || !views.empty() || !types.empty() ||
        !hyperedges.empty()) {
      throw InputError(
          "--test, --labels, --class, --values, --id, --blank, --view, --type, --unknown, --group, "
          "--hyperedges, --sheet, --skip and --transpose describe a table; with a data set file, "
          "put them in that file");
    }
    description = read_yaml(find_file(data, {}, data_dir));
  } else {
    description.set(test.empty() ? "data" : "train", table(data));
    if (!test.empty()) {
      description.set("test", table(test));
    }
  }
  for (const auto& [key, text] : {std::pair("class", class_column),
                                  {"id", id},
                                  {"blank", blank},
                                  {"group", group},
                                  {"encoding", encoding},
                                  {"decimal", decimal},
                                  {"mismatch", mismatch}}) {
    if (!text.empty()) {
      description.set(key, text);
    }
  }
  if (!labels.empty()) {
    description.set("labels", has_extension(labels, ".xml") ? Value(labels) : pattern_list(labels));
  }
  if (!values.empty()) {
    description.set("values", pattern_list(values));
  }
  if (!views.empty()) {
    description.set("views", views_of(views, data_dir));
  }
  if (header || no_header) {
    description.set("header", header);
  }
  if (!missing.empty()) {
    description.set("missing", pattern_list(missing));
  }
  if (!types.empty()) {
    description.set("types", types_of(types));
  }
  if (!unknown.empty()) {
    description.set("unknown", pattern_list(unknown));
  }
  if (!hyperedges.empty()) {
    Value sets = Value::map();
    for (const std::string& column : hyperedges) {
      sets.set(column, Value::map({{"column", column}}));
    }
    description.set("hyperedges", std::move(sets));
  }
  if (!train_rows.empty()) {
    description.set("split", Value::map({{"train", train_rows}}));
  }
  return description;
}

}  // namespace hgl::cli
