// Seeded, stratified divisions of rows.
#pragma once

#include <hgl/sampling.hpp>

#include "data/dataset.hpp"

namespace hgl {

struct SparseLabels;

/// The split for one repeat. Lists and folds are taken in turn; with no rule, every row trains.
Split choose_split(const Dataset& dataset, std::size_t repeat, std::uint64_t seed);
/// The same for the first repeat, with the labels of LoadOptions::listed.
Split choose_split(const Dataset& dataset, const SparseLabels& listed, std::uint64_t seed);

/// Those of `rows` that share no group with any of `others`; all of them if there are no groups.
std::vector<Index> without_groups_of(std::vector<Index> rows, const std::vector<Index>& others,
                                     const std::vector<Index>& groups);

}  // namespace hgl
