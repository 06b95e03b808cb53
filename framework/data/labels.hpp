// From label columns, a class column or lists of label names to the truth.
#pragma once

#include "data/label_marks.hpp"

namespace hgl {

/// The columns of the table that hold the labels or the class; none if the plan and the file name
/// none. For the rows that a model will score, they may be absent.
std::vector<Index> find_label_columns(const Table& table, const DataPlan& plan,
                                      const StoredTable* model, const Context& context);

/// Sets the data set's truth, label names and task. Returns the type of the columns.
ColumnType read_truth(const std::vector<Index>& columns, const LabelReading& reading,
                      Dataset& dataset);

/// Puts the truth in the model's order. A label that the new data lacks is unknown, unless its rows
/// name their labels, and so deny the others.
void align_labels(const StoredTable& model, bool are_named, Dataset& dataset);

}  // namespace hgl
