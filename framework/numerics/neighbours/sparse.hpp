// Exact search among sparse features.
#pragma once

#include "numerics/neighbours/picks.hpp"

namespace hgl::search {

/// An inverted index bounds every distance from both sides, and only the instances that could be
/// among the nearest are measured. The queries may be dense.
Neighbours exact_sparse(const Request& request, const Context& context);

}  // namespace hgl::search
