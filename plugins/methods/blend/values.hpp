// A blend of values: stacked regression (Breiman 1996), and then a round in which the errors on a
// row's neighbours correct it (Jia and Benson 2020). Each value is blended by itself.
#pragma once

#include <hgl/toolkit/row_graph.hpp>

#include "ensemble.hpp"

namespace hgl::blending {

/// Both take a task of one value.
Fit fit_value(std::vector<Member> members, const std::vector<BoundTerm>& neighbours,
              const Task& task, bool keep_state, const Context& context);
Scores predict_value(const std::function<Member(const State&)>& recall,
                     const std::vector<BoundTerm>& neighbours, const State& state,
                     const Task& fresh, const Context& context);

/// Joins what work(task of one value, state) gives for each. Beside what it puts in that state, the
/// state of its fit is kept as "value".
Fit fit_each_value(const Task& task, const std::function<Fit(const Task&, State&)>& work);
Scores predict_each_value(const State& state, const Task& fresh,
                          const std::function<Scores(const State&, const Task&)>& work);

}  // namespace hgl::blending
