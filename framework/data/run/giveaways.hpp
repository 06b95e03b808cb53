// Columns that alone all but give a label away, as one does that was filled in afterwards.
#pragma once

#include "data/dataset.hpp"

namespace hgl {

void warn_of_giveaways(const Dataset& dataset, const std::vector<Index>& train,
                       const Context& context);

}  // namespace hgl
