// A table from columns that a program holds, such as those of a data frame.
#pragma once

#include <variant>

#include "data/table.hpp"

namespace hgl {

struct MemoryColumn {
  std::string name;
  /// NaN and "" are empty cells. Text is read as a cell of a CSV file is.
  std::variant<std::vector<double>, std::vector<std::string>> cells;
  /// Values that the column declares, which are kept as they are. Its cells are places among them.
  std::optional<std::vector<std::string>> categories = {};
};

/// For LoadOptions::tables. Messages name it as `source`, and count its rows from 1.
Table memory_table(const std::string& source, std::vector<MemoryColumn> columns);

}  // namespace hgl
