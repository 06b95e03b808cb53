// A data set as read: raw features, and every label that the files hold.
#pragma once

#include <hgl/task.hpp>
#include <hgl/value.hpp>
#include <span>
#include <string>
#include <vector>

#include "data/cells/column_type.hpp"

namespace hgl {

/// Where a view's dimensions came from, and what is still to be done to them.
struct ViewSource {
  /// One a dimension; "column=value" for each category, item or word of a column.
  std::vector<std::string> feature_names;
  /// The columns that are not plain numbers, in the order of their dimensions.
  std::vector<TypedColumn> typed = {};
  /// The (dimension, row) cells that were empty and now hold their column's mean.
  std::vector<std::pair<Index, Index>> imputed = {};
  /// Descriptions of the data set file's transforms, not yet applied.
  std::vector<Value> transforms = {};

  /// Names the dimensions that a column adds.
  void add_column(TypedColumn column);
  /// The column whose dimensions start there, even if it holds plain numbers.
  TypedColumn column_at(std::size_t first) const;
};

/// Columns of a table that stand side by side and have the same type and use.
struct ColumnRun {
  std::string table;
  std::string type;
  /// "id", "label", "view labs" and the like; empty if they are not used.
  std::string role;
  bool declared = false;
  std::vector<std::string> names = {};
};

/// How rows are divided into training and test rows.
struct SplitRule {
  enum class Type { none, listed, test_fraction, per_class, folds };

  Type type = Type::none;
  /// For `listed`: the training rows, a list a repeat. `train` and `test` tables give one list.
  std::vector<std::vector<Index>> train_rows = {};
  /// The fraction, the rows a class, or the number of folds.
  double amount = 0;
  /// For `listed`: the test rows, unless they are all the others.
  std::vector<Index> test_rows = {};
};

/// A cell of a new row that is unlike any that the model was fitted on.
struct OddCell {
  Index row = 0;
  std::string column;
  std::string cause;
};

struct Dataset {
  std::string name;
  /// With the labels of the test rows too, so a method gets only visible_task().
  Task task;
  /// One a view.
  std::vector<ViewSource> sources;
  /// Empty when rows go by their number.
  std::vector<std::string> ids;
  SplitRule split;
  /// The column that held the ids, if any.
  std::string id_column;
  /// For each set of hyperedges that a column gave, that column, with a value a hyperedge.
  std::map<std::string, TypedColumn> column_hyperedges = {};
  std::vector<ColumnRun> columns = {};
  /// The keys of the description that a model keeps, to read the labels of new data alike.
  Value reading = {};
  /// Empty, or for each row a name to show in place of its id; "" if it has none.
  std::vector<std::string> titles = {};
  /// For a model's new rows: their odd cells, in the order of the rows.
  std::vector<OddCell> odd_cells = {};
  /// The new rows that the model was fitted on, or on whose group. They are not judged.
  std::vector<Index> fitted_rows = {};
  /// Empty, or for each row the text that names its group; "" if it has none.
  std::vector<std::string> group_names = {};
  /// For rows with no ids: whether a file of edges called the first one 1.
  bool edges_count_from_1 = false;

  std::size_t rows() const { return task.instances(); }
  std::string id(std::size_t row) const { return ids.empty() ? std::to_string(row) : ids[row]; }
  bool is_labelled(Index row) const { return task.targets().is_labelled(row); }
  /// Equal for rows with equal features, though a filled gap differs in its last digits.
  std::uint64_t features_key(Index row) const;
  /// Covers all that can change a result.
  Fingerprint fingerprint() const;
};

/// Both in rising order. A row in neither stays in the graph, unlabelled and not scored.
struct Split {
  std::vector<Index> train;
  std::vector<Index> test;
};

/// The raw views with the labels of the training rows alone.
Task visible_task(const Dataset& dataset, const Split& split);

/// The labels or, for values, whether each lies above its median.
arma::mat as_labels(const Task& task);

/// The given rows (in rising order), with edges renumbered and no split rule.
Dataset select_rows(const Dataset& dataset, std::span<const Index> rows);

}  // namespace hgl
