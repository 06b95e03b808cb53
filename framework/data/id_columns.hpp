// Finds the columns by which the tables of a data set name their rows.
#pragma once

#include "data/row_columns.hpp"

namespace hgl {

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
