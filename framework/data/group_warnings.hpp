// Warnings that held-out figures will be too good, as related rows end up on both sides.
#pragma once

#include "data/row_columns.hpp"

namespace hgl {

/// For data with no `group`: warns if an id-like column repeats and its rows share their labels.
void warn_of_unnamed_group(const Sources& sources, const RowColumns& found,
                           const DeclaredTypes& types, const Dataset& dataset,
                           const Context& context);

/// Warns if training rows that the user listed share groups with the test rows.
void warn_of_parted_groups(const Dataset& dataset, const Context& context);

}  // namespace hgl
