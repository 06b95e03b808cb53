// From label columns, a class column or lists of label names to the truth.
#pragma once

#include "data/sources.hpp"

namespace hgl {

/// The columns of the table that hold the labels or the class; none if the plan and the file name
/// none. Optional ones, such as those of rows that a saved model will score, may be absent.
std::vector<Index> find_label_columns(const Table& table, const DataPlan& plan,
                                      const LoadOptions& options, const Context& context);

/// Sets the data set's truth, label names and task.
void read_truth(const Source& source, const std::vector<Index>& columns, const DataPlan& plan,
                const Context& context, Dataset& dataset);

}  // namespace hgl
