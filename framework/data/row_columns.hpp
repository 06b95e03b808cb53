// Columns that relate rows to each other: the group, the date that splits them, and hyperedges.
#pragma once

#include "data/column_uses.hpp"
#include "data/stored_columns.hpp"

namespace hgl {

/// A column of any of a data set's tables; the main table is searched first.
struct FoundColumn {
  const Source* source = nullptr;
  Index column = no_index;

  const Table& table() const { return *source->table; }
  const std::string& name() const { return table().columns[column].name; }
  /// By the rows of the data set; NaN or "" for one that the table lacks.
  double cell(Index row) const {
    return source->rows[row] == no_index ? unknown_cell : table().cell(source->rows[row], column);
  }
  std::vector<double> cells() const;
  std::vector<std::string> texts() const;
  bool operator==(const FoundColumn&) const = default;
};

struct RowColumns {
  /// For a model's new rows, any of them may be absent. None may be a label.
  RowColumns(const TableKeys& keys, const Sources& sources, const StoredTable* model);

  bool includes(const Source& source, Index column) const;

  std::optional<FoundColumn> group;
  std::optional<FoundColumn> split_by;
  std::map<std::string, FoundColumn> hyperedges;
};

/// The rule for `split: {by, from}`. Either side of it may be empty.
SplitRule split_by_column(const FoundColumn& by, const TableKeys& keys, ColumnUses& uses,
                          const Context& context, const Dataset& dataset);

/// A hyperedge for each value of a column, or each item of a list.
void add_column_hyperedges(const RowColumns& found, const DeclaredTypes& types, ColumnUses& uses,
                           const Context& context, Dataset& dataset);

/// The model's own hyperedges, in its order, each with the new rows that name it. A set whose
/// column is absent is left out.
void join_stored_hyperedges(const RowColumns& found, const StoredTable& model,
                            const Context& context, Dataset& dataset);

}  // namespace hgl
