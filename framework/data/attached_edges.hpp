// The edges by which new rows join those that a model was fitted on.
#pragma once

#include "data/mismatches.hpp"

namespace hgl {

/// Sets Dataset::attached from the plan's files, whose nodes are the fitted rows and the new ones:
/// by id, or else numbered with the fitted rows first.
void attach_given_edges(const DataPlan& plan, const StoredTable& model,
                        const Mismatches& mismatches, const Context& context, Dataset& dataset);

/// Reports each set that the model uses and the new rows lack.
void require_edge_sets(const StoredTable& model, const Mismatches& mismatches, Dataset& dataset);

}  // namespace hgl
