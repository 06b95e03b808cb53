// Exact search among dense features.
#pragma once

#include "numerics/neighbours/picks.hpp"
#include "numerics/neighbours/points.hpp"

namespace hgl::search {

/// Single precision draws up a shortlist for each query, and double precision picks from it. Where
/// the error bound cannot rule out all the others, as among ties, those in doubt are measured too.
Neighbours exact_dense(const Request& request, const Context& context);

/// The same, with the request's features already placed in a frame.
Neighbours exact_dense(const Request& request, const Frame& frame, const Points& stored,
                       const Points& queries, const Context& context);

}  // namespace hgl::search
