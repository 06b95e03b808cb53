// From columns of a table to the features of a view.
#pragma once

#include "data/sources.hpp"

namespace hgl {

/// Adds a view of the given columns to the data set. Truth values become 0 or 1, other categories
/// one dimension a value, and gaps their column's mean. Text is left out, and so is a column that
/// differs in nearly every row, unless `for_model`.
void add_view(const Source& source, const std::vector<Index>& columns, const ViewPlan& plan,
              bool for_model, const Context& context, Dataset& dataset);

}  // namespace hgl
