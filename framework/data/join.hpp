// Lines up the rows of a data set's tables, by id or by position.
#pragma once

#include "data/row_columns.hpp"

namespace hgl {

/// Finds the id columns and sets each source's `rows`. Gives the data set its ids, if it has any.
void join_sources(Sources& sources, const DataPlan& plan, const RowColumns& row_columns,
                  const LoadOptions& options, const Context& context, Dataset& dataset);

}  // namespace hgl
