// One column whose cells name a row's class, or list its labels.
#pragma once

#include "data/label_marks.hpp"

namespace hgl {

/// Whether the only label column holds names, rather than saying yes or no.
bool holds_label_names(Index column, const LabelReading& reading);

/// Sets the truth and the label names. Returns the type that reads the column the same way again.
ColumnType read_named_labels(Index column, const LabelReading& reading, Dataset& dataset);

}  // namespace hgl
