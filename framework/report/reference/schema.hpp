// A JSON Schema for specs, from the declared parameters, for editors to complete and check them.
#pragma once

#include <hgl/registry.hpp>

namespace hgl {

std::string spec_schema(const Registry& registry);

}  // namespace hgl
