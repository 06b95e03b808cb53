// Which rows belong together, so that no split or fold parts them.
#pragma once

#include "data/row_columns.hpp"

namespace hgl {

/// The text that the rows of a group share: the cell, or the parts of it that the rule chooses.
std::string group_name(const std::string& cell, const GroupRule& rule);

/// Sets the data set's groups from a column or, without one, from its ids. A row with an empty cell
/// is a group by itself.
void set_groups(const std::optional<FoundColumn>& column, const GroupRule& rule, Dataset& dataset);

/// Looks for a column, or a part of the ids, that names individuals with several rows, and makes it
/// the group. Only the labels of `train` count as evidence.
void guess_groups(const Sources& sources, const RowColumns& row_columns, const DeclaredTypes& types,
                  std::span<const Index> train, ColumnUses& uses, const Context& context,
                  Dataset& dataset);

/// Equal for rows with equal features, though a filled gap differs in its last digits.
std::uint64_t features_key(const Dataset& dataset, Index row);

/// Joins the groups of rows that are equal, and hold too much to be so by chance.
void group_copies(const Context& context, Dataset& dataset);

}  // namespace hgl
