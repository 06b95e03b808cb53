// From columns of a table to the features of a view.
#pragma once

#include "data/column_uses.hpp"
#include "data/mismatches.hpp"

namespace hgl {

/// Adds the plan's views to the data set, each column read as its declared or guessed type. A
/// column that has a use already, such as the group, is a feature only where a view names it.
void add_views(const DataPlan& plan, const Sources& sources, ColumnUses& uses,
               const Context& context, Dataset& dataset);

/// Adds a model's views, from columns of the same names read as the stored types. An empty cell
/// gets the stored mean. A row with none of a view's columns lacks that view.
void add_stored_views(const StoredTable& stored, const DataPlan& plan, const Sources& sources,
                      const Context& context, Mismatches& mismatches, Dataset& dataset);

}  // namespace hgl
