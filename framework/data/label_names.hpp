// Names for labels that their own file only numbers.
#pragma once

#include "data/file_plan.hpp"
#include "data/stored_columns.hpp"

namespace hgl {

/// Replaces each label's number by that line of the part's `names` file, if it has one.
/// New rows may lack label 0, so for them the model, if any, says where the numbers start.
void name_numbered_labels(const TablePart& labels, const StoredTable* model, const Context& context,
                          Dataset& dataset);

}  // namespace hgl
