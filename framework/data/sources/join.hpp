// Lines up the rows of a data set's tables, by id or by position.
#pragma once

#include "data/sources/row_columns.hpp"

namespace hgl {

/// Finds the id columns and sets each source's `rows`. Gives the data set its ids, if it has any.
void join_sources(Sources& sources, const DataPlan& plan, const RowColumns& row_columns,
                  const LoadOptions& options, const Context& context, Dataset& dataset);

/// Sets the id column of the table whose rows come first, if it has one.
void find_lead_id(Source& lead, const DataPlan& plan, const RowColumns& row_columns,
                  const LoadOptions& options, const Context& context);

/// A column of another table, and the column of the leading table that holds the same ids.
struct JoinKey {
  Index own = no_index;
  Index lead = no_index;
  /// Whether its ids go on past those of the leading table, as a sample's do past its patient's.
  bool has_suffix = false;

  /// The ids in `own`, as the leading table would write them.
  std::vector<std::string> ids(const Table& table, const Table& leading) const;
};

/// Goes by the ids themselves. Nothing if the rows are to be matched by position. Where a table
/// plainly has ids that match none, that column comes back, for the join to refuse.
std::optional<JoinKey> find_join_key(const Source& source, const Source& lead);

}  // namespace hgl
