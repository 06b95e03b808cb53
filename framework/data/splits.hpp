// Seeded, stratified divisions of rows.
#pragma once

#include <hgl/sampling.hpp>

#include "data/dataset.hpp"

namespace hgl {

/// The split for one repeat. Lists and folds are taken in turn; with no rule, every row trains.
Split choose_split(const Dataset& dataset, std::size_t repeat, std::uint64_t seed);

}  // namespace hgl
