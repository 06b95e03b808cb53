// The parameters that the framework applies for every edge source: `weight`, `views` and `shared`.
#pragma once

#include <hgl/assembly.hpp>

namespace hgl {

std::vector<Parameter> edge_source_parameters();

/// The source with those parameters applied, so that they hold wherever it is used.
std::shared_ptr<EdgeSource> with_source_parameters(std::shared_ptr<EdgeSource> source,
                                                   const Settings& settings);

/// Takes that apart again, since a term shares the edges between weights and views.
BoundSource bound_source(std::shared_ptr<const EdgeSource> source);

const char* axis_name(Axis axis);

}  // namespace hgl
