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
  /// For numbers that are read as text, each row's level, in place of the table's cell.
  std::vector<double> recoded = {};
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
