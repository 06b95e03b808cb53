// What each view and edge set adds.
#pragma once

#include "stack.hpp"

namespace hgl::blending {

/// A table by view and edge set. It covers the members that see just one, since the others could
/// not do without it unless they were fitted again. `weight` is its members' share in their blend,
/// `loss_without` the held-out log loss once the weights are fitted without them, and `loss_added`
/// how much higher that is.
Value importance_table(const std::vector<Member>& members, const std::vector<MemberScores>& outputs,
                       const LogitCells& cells, const arma::vec& rates, const Context& context);

}  // namespace hgl::blending
