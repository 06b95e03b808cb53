// Approximate search among dense features.
#pragma once

#include <optional>

#include "graph/search/picks.hpp"

namespace hgl::search {

/// Random trees give each instance a first shortlist, and descent improves them until the recall
/// on a sample is high, with longer lists if need be. Notes that recall in the context. Gives up,
/// with no result, once an exact search would be the quicker way on.
std::optional<Neighbours> approximate_dense(const Request& request, const Context& context);

}  // namespace hgl::search
