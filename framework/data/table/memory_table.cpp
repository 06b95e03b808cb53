// A table from columns that a program holds, such as those of a data frame.
#include <fmt/format.h>

#include "data/cells/spelling.hpp"
#include "data/table/table.hpp"
#include "support/system/memory.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"

namespace hgl {

Table memory_table(const std::string& source, std::vector<MemoryColumn> columns) {
  const auto length = [](const MemoryColumn& column) {
    return std::visit([](const auto& cells) { return cells.size(); }, column.cells);
  };
  const std::size_t rows = columns.empty() ? 0 : length(columns.front());
  check_shape(rows, columns.size(), {source});
  require_memory(8.0 * rows * columns.size(), "reading " + source);
  Table table{source};
  table.locate = [source](std::size_t row, std::size_t column) {
    return Location{source, row + 1, column + 1};
  };
  arma::mat cells(columns.size(), rows, arma::fill::none);
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const MemoryColumn given = std::move(columns[at]);
    Column& column = table.columns.emplace_back(Column{composed(given.name)});
    if (length(given) != rows) {
      throw InputError({source},
                       fmt::format("column {} has {}, but the first has {}", in_quotes(column.name),
                                   counted(length(given), "cell"), rows));
    }
    if (given.categories) {
      column.type = Column::Type::nominal;
      for (const std::string& category : *given.categories) {
        column.levels.push_back(composed(category));
      }
    }
    if (const auto* numbers = std::get_if<std::vector<double>>(&given.cells)) {
      for (std::size_t row = 0; row < rows; ++row) {
        if (std::isinf((*numbers)[row])) {
          throw InputError(table.locate(row, at),
                           fmt::format("column {} holds an infinite number; use NaN for a missing "
                                       "value",
                                       in_quotes(column.name)));
        }
        cells.at(at, row) = std::isnan((*numbers)[row]) ? blank_cell : (*numbers)[row];
      }
      continue;
    }
    Dictionary levels;
    for (std::size_t row = 0; row < rows; ++row) {
      const std::string text = composed(std::string(trim(std::get<1>(given.cells)[row])));
      cells.at(at, row) =
          text.empty() ? blank_cell : (means_unknown(text) ? unknown_cell : levels.add(text));
    }
    column.type = Column::Type::words;
    column.levels = levels.words();
  }
  table.cells = Features(std::move(cells));
  return table;
}

}  // namespace hgl
