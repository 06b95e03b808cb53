// Reads a data set's files of edges, and matches their nodes with its rows.
#pragma once

#include "data/plan.hpp"

namespace hgl {

/// Without tables, the nodes become the rows.
void add_given_edges(const DataPlan& plan, bool has_tables, const Context& context,
                     Dataset& dataset);

}  // namespace hgl
