// The columns of a data set's tables: what each was read as, and what it is used for.
#pragma once

#include "data/dataset.hpp"

namespace hgl {

struct ColumnSummary {
  std::vector<ColumnRun> runs;
  /// Features that are read as amounts, but look like codes.
  std::vector<std::string> code_like;
};

ColumnSummary summarise_columns(const Dataset& dataset);

/// A line a column; in a wide table, one for each run of like columns. Empty if there is no table.
std::string column_table(const ColumnSummary& columns);

}  // namespace hgl
