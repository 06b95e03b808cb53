// From the columns of a table to a view's matrix, once each has its type and its dimensions.
#pragma once

#include "data/stored_columns.hpp"
#include "data/typed_cells.hpp"

namespace hgl {

/// Where one column's cells go in a view. It is made the same way for fitted rows and new ones.
struct Encoding {
  using Entry = std::pair<Index, double>;

  Encoding(Levels given, const TypedColumn& typed, const Context& context);

  /// The first value that a cell sets, or 0.
  double number(double cell) const;

  Levels levels;
  ColumnType::Kind kind;
  Index first;
  Index width;
  /// For each level, the dimensions that it sets and their values. Empty if the cells are numbers.
  std::vector<std::vector<Entry>> of_level;
};

/// Sets the view's features and missing rows, and lists in `about` the cells that were filled in.
/// The means and the storage are those of `fitted` or, without it, what suits these rows.
void build_view(const Source& source, const std::vector<Encoding>& encodings,
                const StoredView* fitted, const Context& context, View& view, ViewSource& about);

}  // namespace hgl
