// Data whose labels are kept as lists, since a dense matrix of them would be large.
#pragma once

#include <hgl/toolkit/label_blocks.hpp>

#include "data/load.hpp"

namespace hgl {

/// From this many labels × rows.
inline constexpr std::size_t cells_worth_listing = 20'000'000;

/// As load_dataset(). But if one column names the labels, and they make that many cells, they go to
/// `listed`. The data set's truth is then one label, which every labelled row has.
Dataset load_dataset(const Value& description, const LoadOptions& options,
                     std::optional<SparseLabels>& listed, const Context& context);

/// The split that choose_split() gives for the dense labels.
Split choose_split(const Dataset& dataset, const SparseLabels& listed, std::uint64_t seed);

}  // namespace hgl
