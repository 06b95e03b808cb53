// Seeded, stratified divisions of rows.
#pragma once

#include <random>
#include <span>
#include <vector>

#include "data/dataset.hpp"

namespace hgl {

/// The split for one repeat. Lists and folds are taken in turn; with no rule, every row trains.
Split choose_split(const Dataset& dataset, std::size_t repeat, std::uint64_t seed);

/// Divides `rows` into parts of the given shares by iterative stratification (Sechidis, Tsoumakas
/// and Vlahavas 2011), so that each part gets its share of every label. Each part is sorted.
std::vector<std::vector<Index>> stratify(const arma::mat& labels, std::span<const Index> rows,
                                         const std::vector<double>& shares,
                                         std::mt19937_64& random);

}  // namespace hgl
