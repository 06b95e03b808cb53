// A data set file with its keys checked and its files found.
#pragma once

#include <map>
#include <optional>

#include "data/load.hpp"

namespace hgl {

/// Some columns, of the main table or of a file of their own.
struct TablePart {
  /// Empty for the main table.
  Path file;
  std::string variable;
  std::optional<bool> transpose;
  /// Null for the default.
  Value columns;
  Location where;
};

struct ViewPlan {
  std::string name;
  TablePart part;
  std::vector<Value> transforms;
};

struct DataPlan {
  std::string name;
  Location where;
  /// None, `data`, or `train` and `test`.
  std::vector<Path> tables;
  Value id;
  /// From `labels` or `class`.
  std::optional<TablePart> labels;
  Path mulan_file;
  bool has_class = false;
  std::optional<bool> multiclass;
  std::optional<bool> blank_is_negative;
  std::vector<ViewPlan> views;
  /// Without its lists of rows, which are in `train_row_files`.
  SplitRule split;
  std::vector<Path> train_row_files;
  std::map<std::string, Path> hyperedges;
  std::map<std::string, Path> graphs;
  /// Every file above, once.
  std::vector<Path> files;
};

DataPlan plan_dataset(const Value& description, const LoadOptions& options);

}  // namespace hgl
