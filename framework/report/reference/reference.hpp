// The components' declarations, for people and for editors.
#pragma once

#include <hgl/registry.hpp>

namespace hgl {

std::string list_components(const Registry& registry);

/// The parameters of each component with this name. Throws InputError if there is none.
std::string describe_component(const std::string& name, const Registry& registry);

/// The whole reference page of the manual.
std::string reference_markdown(const Registry& registry);

/// For editors to complete and check a kind of file: `spec`, `data` or `study`.
std::string json_schema(const std::string& kind, const Registry& registry);

}  // namespace hgl
