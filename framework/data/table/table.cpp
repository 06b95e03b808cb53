#include "data/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "data/cells/spelling.hpp"
#include "data/table/limits.hpp"
#include "support/system/memory.hpp"

namespace hgl {

double Table::cell(std::size_t row, std::size_t column) const {
  return cells.is_sparse() ? cells.sparse().at(column, row) : cells.dense().at(column, row);
}

std::vector<std::string> Table::texts(std::size_t column) const {
  const bool numbers = columns[column].type == Column::Type::number;
  const bool is_typed = numbers && as_typed;
  std::vector<std::string> result = is_typed ? as_typed(column) : std::vector<std::string>(rows());
  for (std::size_t row = 0; row < rows(); ++row) {
    if (const double value = cell(row, column); std::isnan(value)) {
      result[row].clear();
    } else if (!is_typed) {
      result[row] =
          numbers ? number_as_name(value) : columns[column].levels[static_cast<Index>(value)];
    }
  }
  return result;
}

Index Dictionary::add(std::string_view word) {
  if (const Index place = find(word); place != no_index) {
    return place;
  }
  places_.emplace(word, words_.size());
  words_.emplace_back(word);
  return words_.size() - 1;
}

Index Dictionary::find(std::string_view word) const {
  const auto found = places_.find(word);
  return found == places_.end() ? no_index : found->second;
}

bool suits_sparse(std::size_t non_zeros, std::size_t dimensions, std::size_t instances) {
  return 5.0 * non_zeros < static_cast<double>(dimensions) * instances;
}

Index CellRows::end_row() {
  const auto first = entries_.begin() + starts_.back();
  starts_.push_back(entries_.size());
  const auto clash = [](const Entry& a, const Entry& b) { return a.column >= b.column; };
  if (std::adjacent_find(first, entries_.end(), clash) == entries_.end()) {
    return no_index;
  }
  std::sort(first, entries_.end(),
            [](const Entry& a, const Entry& b) { return a.column < b.column; });
  const auto twice = std::adjacent_find(first, entries_.end(), clash);
  return twice == entries_.end() ? no_index : twice->column;
}

Features CellRows::finish(std::size_t columns, const std::string& source) const {
  check_shape(rows(), 0, {source});
  if (suits_sparse(entries_.size(), columns, rows())) {
    return Features(finish_sparse(columns, source));
  }
  require_memory(8.0 * columns * rows(), "reading " + source);
  arma::mat cells(columns, rows(), arma::fill::zeros);
  auto entry = entries_.begin();
  for (std::size_t row = 0; row < rows(); ++row) {
    for (std::size_t at = starts_[row]; at < starts_[row + 1]; ++at, ++entry) {
      cells(entry->column, row) = entry->value;
    }
  }
  return Features(std::move(cells));
}

arma::sp_mat CellRows::finish_sparse(std::size_t columns, const std::string& source) const {
  auto entry = entries_.begin();
  require_memory(32.0 * entries_.size() + 16.0 * rows(), "reading " + source);
  arma::uvec places(entries_.size());
  arma::vec values(entries_.size());
  for (std::size_t at = 0; at < entries_.size(); ++at, ++entry) {
    places[at] = entry->column;
    values[at] = entry->value;
  }
  arma::uvec starts(starts_.size());
  std::copy(starts_.begin(), starts_.end(), starts.begin());
  return {places, starts, values, columns, rows()};
}

void check_shape(std::size_t rows, std::size_t columns, const Location& where) {
  if (rows > limits::rows) {
    throw InputError(where, fmt::format("{} rows are past the limit of {}", rows, limits::rows));
  }
  if (columns > limits::columns) {
    throw InputError(where,
                     fmt::format("{} columns are past the limit of {}", columns, limits::columns));
  }
  require_memory(32.0 * rows + 3.0 * sizeof(Column) * columns,
                 fmt::format("reading {} rows of {} columns from {}", rows, columns, where.file));
}

std::function<Location(std::size_t, std::size_t)> locate_by_lines(std::string source,
                                                                  std::vector<Index> lines) {
  return
      [file = std::move(source), of_row = std::move(lines)](std::size_t row, std::size_t column) {
        return Location{file, of_row[row], column + 1};
      };
}

void number_columns(Table& table, bool may_omit, std::size_t first) {
  const std::size_t named = table.columns.size();
  const std::size_t width = table.cells.dimensions();
  check_shape(table.rows(), 0, {table.source});
  const bool omits = may_omit && table.cells.is_sparse() && width <= limits::columns + named &&
                     is_mostly_unused(width, table.cells.sparse().n_nonzero);
  table.omits_zero_columns = table.omits_zero_columns || omits;
  table.unnamed = true;
  std::vector<Index> kept = first_numbers(named);
  if (omits) {
    const arma::sp_mat& cells = table.cells.sparse();
    kept.insert(kept.end(), cells.row_indices, cells.row_indices + cells.n_nonzero);
    std::ranges::sort(kept);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  } else {
    check_shape(table.rows(), width - named, {table.source});
    for (std::size_t column = named + first; column < width; ++column) {
      kept.push_back(column);
    }
  }
  table.columns.reserve(kept.size());
  for (std::size_t at = named; at < kept.size(); ++at) {
    table.columns.push_back({std::to_string(kept[at] - named)});
  }
  if (kept.size() < width) {
    CellRows rows;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      table.cells.for_each(row, [&](Index column, double value) {
        rows.add(omits ? std::ranges::lower_bound(kept, column) - kept.begin()
                       : column - (column < named ? 0 : first),
                 value);
      });
      rows.end_row();
    }
    table.cells = rows.finish(kept.size(), table.source);
  }
}

Table numbered_table(Features cells, const std::string& source, bool may_omit) {
  Table table{source, {}, std::move(cells), [source](std::size_t, std::size_t) {
                return Location{source};
              }};
  number_columns(table, may_omit);
  return table;
}

}  // namespace hgl
