// The components' declarations, as text for people.
#pragma once

#include <hgl/registry.hpp>

namespace hgl {

std::string list_components(const Registry& registry);

/// The parameters of each component with this name. Throws InputError if there is none.
std::string describe_component(const std::string& name, const Registry& registry);

/// The whole reference page of the manual.
std::string reference_markdown(const Registry& registry);

}  // namespace hgl
