// A data set file with its keys checked and its files found.
#pragma once

#include <map>
#include <optional>

#include "data/plan/file_plan.hpp"
#include "data/plan/table_keys.hpp"

namespace hgl {

struct ViewPlan {
  std::string name;
  TablePart part;
  std::vector<Value> transforms;
  bool is_similarity = false;
};

struct DataPlan {
  std::string name;
  Location where;
  /// None, `data`, or `train` and `test`.
  std::vector<TablePart> tables;
  /// A column, or `none`; null to find it.
  Value id;
  /// More marks for a gap: a list, or one for each pattern of columns.
  Value missing;
  /// From `labels`, `class` or `values`.
  std::optional<TablePart> labels;
  Path mulan_file;
  bool has_class = false;
  bool has_values = false;
  std::optional<bool> multiclass;
  std::optional<bool> blank_is_negative;
  std::vector<ViewPlan> views;
  /// Without its lists of rows, which are in `train_row_files`.
  SplitRule split;
  std::vector<Path> train_row_files;
  std::map<std::string, EdgePlan> hyperedges;
  std::map<std::string, EdgePlan> graphs;
  /// What is known of the labels, under the keys that rows have for it; null if nothing is.
  Value label_axis;
  TableKeys keys;
  /// Whether a column of this name is read as text, whatever its cells look like.
  std::function<bool(const std::string&)> keeps_text;
  /// Every file above, once.
  std::vector<Path> files;
};

DataPlan plan_dataset(const Value& description, const LoadOptions& options);

}  // namespace hgl
