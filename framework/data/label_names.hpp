// Names for labels that their own file only numbers.
#pragma once

#include "data/file_plan.hpp"

namespace hgl {

/// Replaces each label's number by that line of the part's `names` file, if it has one.
void name_numbered_labels(const TablePart& labels, const Context& context, Dataset& dataset);

}  // namespace hgl
