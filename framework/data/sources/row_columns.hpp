// Columns that relate rows to each other: the group, the date that splits them, and hyperedges.
#pragma once

#include "data/encoder/encoder.hpp"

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
  RowColumns() = default;
  /// With `optional`, any of them may be absent. None may be a label.
  RowColumns(const TableKeys& keys, const Sources& sources, bool optional);

  bool includes(const Source& source, Index column) const;

  std::optional<FoundColumn> group;
  std::optional<FoundColumn> split_by;
  std::map<std::string, FoundColumn> hyperedges;
};

}  // namespace hgl
