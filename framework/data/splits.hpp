// Seeded, stratified divisions of rows.
#pragma once

#include <hgl/sampling.hpp>

#include "data/dataset.hpp"

namespace hgl {

/// The split for one repeat. Lists and folds are taken in turn; with no rule, every row trains.
Split choose_split(const Dataset& dataset, std::size_t repeat, std::uint64_t seed);

/// For a division that the user gave: says which test rows are not judged, as their groups train.
/// After a split by date, hides the earlier rows of such groups instead.
void keep_groups_whole(const Context& context, Dataset& dataset);

/// Those of `rows` that share no group with any of `others`; all of them if there are no groups.
std::vector<Index> without_groups_of(std::vector<Index> rows, const std::vector<Index>& others,
                                     const std::vector<Index>& groups);

}  // namespace hgl
