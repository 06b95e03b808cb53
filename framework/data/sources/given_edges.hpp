// Reads a data set's files of edges, and matches their nodes with its rows.
#pragma once

#include <hgl/completer.hpp>

#include "data/formats/edge_files.hpp"
#include "data/plan/plan.hpp"

namespace hgl {

/// Without tables, the nodes become the rows.
void add_given_edges(const DataPlan& plan, bool has_tables, const Context& context,
                     Dataset& dataset);

struct NamedSets {
  /// As in the file, or else numbers from 0.
  std::vector<std::string> names;
  std::vector<Set> sets = {};
};

/// Sets of the data's rows, from what could be an entry of `hyperedges`. Where the data's own edges
/// count from 1, so do the sets, and those numbers become the rows' ids.
NamedSets read_sets(const Value& entry, const LoadOptions& options, Dataset& dataset,
                    const Context& context);

/// The row of each node, or no_index for one that is left out. Throws InputError if no reading
/// fits, or if two do. Without a table, the rows were made from the nodes.
std::vector<Index> rows_of_nodes(const EdgeFile& file, const EdgePlan& plan, const Dataset& dataset,
                                 bool has_table, const Context& context);

/// For a data set with no table: the rows that the file's numbers need, or nothing if its nodes go
/// by name.
std::optional<std::size_t> rows_numbered_by(const EdgeFile& file, const EdgePlan& plan);

}  // namespace hgl
