// The components' declarations, for people and for editors.
#pragma once

#include <hgl/registry.hpp>

namespace hgl {

std::string list_components(const Registry& registry);

/// The parameters of each component with this name. Throws InputError if there is none.
std::string describe_component(const std::string& name, const Registry& registry);

/// The whole reference page of the manual.
std::string reference_markdown(const Registry& registry);

/// A JSON Schema, for editors to complete and check specs.
std::string spec_schema(const Registry& registry);
/// The same for a file with these keys.
std::string file_schema(const std::string& title, const std::vector<Parameter>& keys);

}  // namespace hgl
