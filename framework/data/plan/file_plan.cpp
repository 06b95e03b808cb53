#include "data/plan/file_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "data/formats/text_file.hpp"
#include "data/table/columns.hpp"
#include "support/text/checks.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// One value, or that of the training rows and that of the test rows.
std::vector<Value> one_or_two(const Value& value, std::string_view key) {
  std::vector<Value> items = one_or_many(value);
  if (items.empty() || items.size() > 2) {
    throw InputError(value.location(),
                     fmt::format("'{}' is one name, or two as [TRAINING, TEST]", key));
  }
  return items;
}

const Value* attributes_in(const Value& entry) {
  if (!entry.is_map()) {
    return nullptr;
  }
  const Value* one = given_in(entry, "attribute");
  return one != nullptr ? one : given_in(entry, "attributes");
}

}  // namespace

const Value* given_in(const Value& map, std::string_view key) {
  const Value* value = map.find(key);
  return value != nullptr && !value->is_null() ? value : nullptr;
}

bool is_hif_file(const Path& file) {
  const std::string extension = format_extension(file);
  return extension == ".json" || extension == ".hif";
}

FilePlanner::FilePlanner(const Value& description, const LoadOptions& options,
                         std::string data_name)
    : description_(description), options_(options), data_name_(std::move(data_name)) {}

Path FilePlanner::file(const Value& name) {
  return files_.emplace_back(
      options_.tables.contains(name.text())
          ? Path(name.text())
          : find_file(name.text(), name.location(), options_.data_dir, data_name_));
}

TablePart FilePlanner::table(const Value& entry) {
  TablePart result =
      part(entry.is_map() ? resolve_parameters(file_keys(), entry, "a table") : entry, "columns");
  if (result.file.empty() || !result.test_file.empty()) {
    throw InputError(entry.location(), "a table needs one 'file', and at most one 'variable'");
  }
  return result;
}

void FilePlanner::read_place(const Value& map, TablePart& part) {
  if (const Value* name = given_in(map, "file")) {
    const std::vector<Value> names = one_or_two(*name, "file");
    part.file = file(names.front());
    part.test_file = names.size() == 2 ? file(names.back()) : Path();
  }
  const std::string extension = format_extension(part.file);
  const bool has_variables = extension == ".mat" || extension == ".npz";
  if (const Value* variable = given_in(map, "variable")) {
    if (!has_variables) {
      throw InputError(variable->location(),
                       "'variable' needs a MATLAB .mat 'file' beside it, or a NumPy .npz");
    }
    const std::vector<Value> names = one_or_two(*variable, "variable");
    part.variable = names.front().text();
    part.test_variable = names.back().text();
    if (names.size() == 2 && part.test_file.empty()) {
      part.test_file = part.file;
    }
  }
  if (const Value* transpose = given_in(map, "transpose")) {
    if (part.file.empty()) {
      throw InputError(transpose->location(), "'transpose' needs a 'file' beside it");
    }
    part.transpose = transpose->flag();
  }
  if (const Value* sheet = given_in(map, "sheet")) {
    part.sheet = *sheet;
  }
  if (const Value* skip = given_in(map, "skip")) {
    part.skip = skip->integer();
  }
}

TablePart FilePlanner::part(const Value& entry, const std::string& columns_key) {
  const Value map = entry.is_scalar() ? Value::map({{"file", entry}}) : entry;
  TablePart result;
  result.where = entry.location();
  read_place(map, result);
  if (const auto found = options_.tables.find(result.file.string());
      found != options_.tables.end()) {
    result.given = found->second;
  }
  for (const Value* keys : {&description_, &map}) {
    if (const Value* header = given_in(*keys, "header")) {
      result.header = header->flag();
    }
    if (const Value* decimal = given_in(*keys, "decimal")) {
      result.decimal = decimal->text() == "point" ? DecimalMark::point : DecimalMark::comma;
    }
    if (const Value* encoding = given_in(*keys, "encoding")) {
      result.encoding = encoding->text();
      if (!is_known_encoding(result.encoding)) {
        throw InputError(encoding->location(),
                         fmt::format("there is no encoding {}; names are such as cp1251, latin2, "
                                     "shift_jis and gb18030",
                                     in_quotes(result.encoding)));
      }
    }
  }
  if (const Value* absent = given_in(map, "absent")) {
    result.drops_absent = absent->text() == "drop";
  }
  if (const Value* id = given_in(map, "id")) {
    check_column_choice(*id);
    result.id = *id;
  }
  if (const Value* names = given_in(map, "names")) {
    result.names = file(*names);
  }
  const Value* attributes = attributes_in(map);
  if (const Value* columns = attributes != nullptr ? attributes : given_in(map, columns_key)) {
    check_column_choice(*columns);
    result.columns = *columns;
  }
  return result;
}

EdgePlan FilePlanner::edges(const Value& entry, bool are_hyperedges) {
  EdgePlan plan{part(entry, "columns")};
  if (plan.part.file.empty() || !plan.part.test_file.empty()) {
    throw InputError(entry.location(), "a set of edges needs one 'file'");
  }
  // The data set's own `header` speaks of its tables.
  if (given_in(entry, "header") == nullptr) {
    plan.part.header.reset();
  }
  if (const Value* nodes = given_in(entry, "nodes")) {
    using enum EdgePlan::Nodes;
    plan.nodes = nodes->text() == "ids" ? ids : (nodes->text() == "from_0" ? from_0 : from_1);
  }
  if (const Value* weights = given_in(entry, "member_weights")) {
    plan.has_member_weights = weights->flag();
  }
  if (const Value* directed = given_in(entry, "directed")) {
    plan.directed = directed->flag();
  }
  if (const Value* format = given_in(entry, "format")) {
    plan.format = format->text();
  }
  if (const Value& columns = plan.part.columns;
      !columns.is_null() && (columns.items().size() < 2 || columns.items().size() > 3)) {
    throw InputError(columns.location(),
                     are_hyperedges ? "'columns' is [NODE, HYPEREDGE] or [NODE, HYPEREDGE, WEIGHT]"
                                    : "'columns' is [SOURCE, TARGET] or [SOURCE, TARGET, WEIGHT]");
  }
  return plan;
}

void FilePlanner::default_to_hif(TablePart& part, const Value& entry, bool has_main_table) {
  const Value* attributes = attributes_in(entry);
  if (part.file.empty() && (attributes != nullptr || !has_main_table)) {
    std::set<Path> candidates;
    std::copy_if(files_.begin(), files_.end(), std::inserter(candidates, candidates.end()),
                 is_hif_file);
    part.file = candidates.size() == 1 ? *candidates.begin() : Path();
  }
  if (attributes != nullptr && !is_hif_file(part.file)) {
    throw InputError(attributes->location(),
                     "attributes are those of the nodes of a HIF file; name it with 'file'");
  }
}

}  // namespace hgl
