// From a square table to a view whose feature j is the similarity to row j.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "data/loader.hpp"
#include "data/table/columns.hpp"
#include "data/table/ids.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// For each of the columns, the row that it stands for, or no_index: by the ids in the header, and
/// else in the order of the table's own rows.
std::vector<Index> rows_of_columns(const Source& source, const std::vector<Index>& columns,
                                   const Dataset& dataset, const ViewPlan& plan) {
  const Table& table = *source.table;
  const std::vector<std::string> names = column_names(table, columns);
  const IdIndex ids(dataset.ids);
  if (!table.unnamed && 2 * ids.count(names) > std::min(names.size(), dataset.rows())) {
    return ids.rows_of(names);
  }
  if (columns.size() != table.rows() && !table.omits_zero_columns) {
    throw InputError(plan.part.where,
                     fmt::format("view {} holds similarities, so it needs a column for each row, "
                                 "but {} has {} and {}",
                                 in_quotes(plan.name), table.source, counted(table.rows(), "row"),
                                 counted(columns.size(), "column")));
  }
  std::vector<Index> of_own_row(table.rows(), no_index);
  for (Index row = 0; row < source.rows.size(); ++row) {
    if (source.rows[row] != no_index) {
      of_own_row[source.rows[row]] = row;
    }
  }
  std::vector<Index> rows;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const std::size_t own =
        table.omits_zero_columns ? read_count(names[at]).value_or(no_index) : at;
    rows.push_back(own < table.rows() ? of_own_row[own] : no_index);
  }
  return rows;
}

/// The number in a cell, or NaN for a gap.
double similarity_in(const Table& table, Index row, Index column, double cell) {
  const Column& about = table.columns[column];
  if (about.type == Column::Type::number || std::isnan(cell)) {
    return cell;
  }
  const std::string& text = about.levels[static_cast<Index>(cell)];
  if (const std::optional<SpelledNumber> number = read_spelled_number(text)) {
    return number->value_under(table.mark);
  }
  throw InputError(table.locate(row, column),
                   fmt::format("{} is no number, so it is no similarity", in_quotes(text)));
}

/// Adds the numbers of one of the table's rows, and returns the columns in which it has gaps.
std::vector<Index> add_similarities(const Table& table, Index own, const std::vector<Index>& row_of,
                                    const std::vector<Index>& with_words, CellRows& cells) {
  std::vector<Index> gaps;
  const auto take = [&](Index column, double cell) {
    if (const double value = similarity_in(table, own, column, cell); std::isnan(value)) {
      gaps.push_back(column);
    } else {
      cells.add(row_of[column], value);
    }
  };
  table.cells.for_each(own, [&](Index column, double cell) {
    if (row_of[column] != no_index && table.columns[column].type == Column::Type::number) {
      take(column, cell);
    }
  });
  for (const Index column : with_words) {
    take(column, table.cell(own, column));
  }
  return gaps;
}

}  // namespace

void add_similarity_view(const Source& source, const std::vector<Index>& columns,
                         const ViewPlan& plan, Loader& loader) {
  const Table& table = *source.table;
  Dataset& dataset = loader.dataset;
  View view{.name = plan.name, .is_similarity = true};
  ViewSource about{std::vector<std::string>(dataset.rows())};
  std::vector<Index> row_of(table.columns.size(), no_index);
  std::vector<Index> with_words;
  const std::vector<Index> rows = rows_of_columns(source, columns, dataset, plan);
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const Column& column = table.columns[columns[at]];
    loader.use({&source, columns[at]}, "number", rows[at] != no_index ? "view " + plan.name : "");
    if (rows[at] == no_index) {
      continue;
    }
    if (!std::exchange(about.feature_names[rows[at]], column.name).empty()) {
      throw InputError({table.source}, "two of its columns stand for " + in_quotes(column.name));
    }
    row_of[columns[at]] = rows[at];
    if (column.type != Column::Type::number) {
      with_words.push_back(columns[at]);
    }
  }
  const std::size_t used = rows.size() - std::ranges::count(rows, no_index);
  CellRows cells;
  // For each column, the first row of the table that has a gap there and a number elsewhere.
  std::map<Index, Index> first_gaps;
  for (Index row = 0; row < dataset.rows(); ++row) {
    const Index own = source.rows[row];
    const std::vector<Index> gaps = own != no_index
                                        ? add_similarities(table, own, row_of, with_words, cells)
                                        : std::vector<Index>();
    cells.end_row();
    if (own == no_index || gaps.size() == used) {
      view.missing.push_back(row);
      continue;
    }
    if (about.feature_names[row].empty() && !table.omits_zero_columns) {
      throw InputError(table.locate(own, 0),
                       in_quotes(dataset.id(row)) + " has a row of similarities, but no column");
    }
    std::ranges::for_each(gaps, [&](Index column) { first_gaps.emplace(column, own); });
  }
  for (const auto& [column, own] : first_gaps) {
    if (view.has(row_of[column])) {
      throw InputError(table.locate(own, column),
                       "this similarity is missing; fill in both halves of the matrix, with 0 for "
                       "a pair that is not alike");
    }
  }
  for (Index row = 0; row < dataset.rows(); ++row) {
    if (about.feature_names[row].empty()) {
      about.feature_names[row] = dataset.id(row);
    }
  }
  view.features = cells.finish(dataset.rows(), table.source);
  dataset.task.views.push_back(std::move(view));
  dataset.sources.push_back(std::move(about));
}

}  // namespace hgl
