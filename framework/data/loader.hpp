// A data set on its way in, and the steps that take it there. load.cpp puts them in order for rows
// that will be fitted, and new_rows.cpp for those that a model will score.
#pragma once

#include "data/encoder/typed_cells.hpp"
#include "data/sources/row_columns.hpp"

namespace hgl {

class Loader {
 public:
  /// Opens the tables, sets the columns of the targets aside, and lines up the rows.
  Loader(const Value& description, const LoadOptions& load_options, const Context& load_context);

  /// Records a column's type and role. With no role, it was looked at and left out. `type` must
  /// outlive the loader, as ColumnType::name() does.
  void use(const FoundColumn& found, std::string_view type, const std::string& role);
  bool is_used(const FoundColumn& found) const { return !use_of(found).role.empty(); }
  bool was_seen(const FoundColumn& found) const { return !use_of(found).type.empty(); }
  /// Every visible column of every table.
  std::vector<ColumnRun> column_runs() const;

  const LoadOptions& options;
  const Context& context;
  const DataPlan plan;
  Sources sources;
  /// Of `sources.labels`.
  std::vector<Index> target_columns;
  RowColumns row_columns;
  Dataset dataset;

 private:
  struct Use {
    std::string_view type;
    std::string role;
  };
  const Use& use_of(const FoundColumn& found) const { return uses_.at(found.source)[found.column]; }

  std::map<const Source*, std::vector<Use>> uses_;
};

/// The columns that hold the labels or the class; none if neither the plan nor the file names any.
std::vector<Index> find_target_columns(const Table& table, const Loader& loader);
/// Sets the truth, the label names and the task. Given a model's labels, it keeps to those, and
/// to the task and the keys that the data set already has.
void read_targets(Loader& loader, const std::vector<std::string>& fitted_labels = {});

void read_split(Loader& loader);
/// For a division that the user gave: says which test rows are not judged, as their groups train.
/// After a split by date, hides the earlier rows of such groups instead.
void keep_groups_whole(Loader& loader);

/// A hyperedge for each value of a column, or each item of a list.
void add_column_hyperedges(Loader& loader);
/// The hyperedges of a column's values, in their order.
std::shared_ptr<const EdgeSet> rows_by_value(const FoundColumn& found, const TypedColumn& column,
                                             const Context& context);

/// From a column or, without one, from the ids. A row with an empty cell is a group by itself.
void set_groups(const std::optional<FoundColumn>& column, const GroupRule& rule, Dataset& dataset);
/// The text that the rows of a group share: the cell, or the parts of it that the rule chooses.
std::string group_name(const std::string& cell, const GroupRule& rule);
/// Looks for a column, or a part of the ids, that names individuals with several rows, and makes it
/// the group. Only the labels of `train` count as evidence.
void guess_groups(std::span<const Index> train, Loader& loader);
/// Joins the groups of rows that are equal, and hold too much to be so by chance.
void group_copies(std::span<const Index> train, Loader& loader);

/// Adds the plan's views, each column read as its declared or guessed type. A column that has a use
/// already, such as the group, is a feature only where a view names it.
void add_views(Loader& loader);
/// The same for `kind: similarity`. The columns are matched with the rows, and put in their order.
void add_similarity_view(const Source& source, const std::vector<Index>& columns,
                         const ViewPlan& plan, Loader& loader);
/// Reads `label_views`, `label_hyperedges` and `label_graphs`, once the labels have their names.
void describe_labels(Loader& loader);
/// Sets the view's features and missing rows, and lists in `about` the cells that were filled in.
/// The means and the storage are those of `fitted` or, without it, what suits these rows.
void build_view(const Source& source, const std::vector<Encoding>& encodings,
                const ViewEncoder* fitted, const Context& context, View& view, ViewSource& about);
/// The chosen columns, or else all, that hold neither a target nor an id.
std::vector<Index> untaken_columns(const Source& source, const Value& choice, bool optional);
/// Notes the rows that have no value in any view and no edges either, and returns their number.
std::size_t note_empty_rows(const Loader& loader);

/// For a model's new rows: stops the work or, with `mismatch: allow`, warns.
void report_mismatch(const Loader& loader, const std::string& cause, const std::string& remedy);
/// Sets Dataset::attached from the plan's files, whose nodes are the fitted rows and the new ones:
/// by id, or else numbered with the fitted rows first.
void attach_given_edges(const Encoder& model, Loader& loader);

}  // namespace hgl
