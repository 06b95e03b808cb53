// What a model remembers of the table that it was fitted on, so that new rows are read alike.
#pragma once

#include <hgl/state.hpp>

#include "data/view_builder.hpp"

namespace hgl {

struct StoredView {
  std::string name;
  ViewSource source;
  ViewDefaults defaults;
  /// Set for a model of release 1.0, which only says which dimensions stand for a category's value.
  std::optional<std::vector<bool>> is_indicator = {};

  /// Every column, plain numbers too, in the order of their dimensions.
  std::vector<TypedColumn> columns(const Table& fresh) const;
};

struct StoredTable {
  /// From remember_table().
  explicit StoredTable(const State& state);

  /// The description of new data, with the model's keys where it gives none of its own.
  Value complete(Value description) const;

  std::vector<StoredView> views;
  std::map<std::string, TypedColumn> hyperedges;
  /// Empty if the fitted rows had none.
  std::string id_column;
  /// Columns of the fitted table, which are never guessed to be the id. By their loose names.
  std::set<std::string> known_columns;
  /// Those of them that the model reads as text, whatever they look like.
  std::set<std::string> text_columns;
  /// Dataset::reading.
  Value reading;
  /// The model itself holds these two.
  std::vector<std::string> label_names = {};
  bool multiclass = false;
};

State remember_table(const Dataset& dataset);

}  // namespace hgl
