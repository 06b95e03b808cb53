// Fills a view's matrix from a table, once it is settled where each column goes.
#pragma once

#include "data/sources.hpp"

namespace hgl {

/// Where one column goes in a view.
struct Encoding {
  using Entry = std::pair<Index, double>;

  Index column = 0;
  ColumnType::Kind kind = ColumnType::Kind::number;
  Index first = 0;
  Index width = 1;
  /// For each level, the dimensions that it sets and their values. Empty if the cells are numbers.
  std::vector<std::vector<Entry>> of_level = {};
  /// In place of the table's cells: the levels of numbers that are read as text, or numbers with
  /// their missing codes made gaps.
  std::vector<double> recoded = {};

  /// A level or a number, or NaN for a gap.
  double cell(const Table& table, Index row) const {
    return recoded.empty() ? table.cell(row, column) : recoded[row];
  }
  /// The first value that such a cell sets, or 0.
  double number(double cell) const {
    if (of_level.empty()) {
      return cell;
    }
    const std::vector<Entry>& entries = of_level[static_cast<Index>(cell)];
    return entries.empty() ? 0 : entries.front().second;
  }
};

/// What a model has settled, and new rows therefore do not.
struct ViewDefaults {
  arma::vec means;
  bool sparse = false;
};

/// Sets the view's features and missing rows, and lists in `about` the cells that were filled in.
/// `fitted` is null unless the rows are for a model.
void build_view(const Source& source, const std::vector<Encoding>& encodings,
                const ViewDefaults* fitted, const Context& context, View& view, ViewSource& about);

}  // namespace hgl
