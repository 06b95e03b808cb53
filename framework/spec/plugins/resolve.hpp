// Checking values against declared parameters.
#pragma once

#include <hgl/registry.hpp>

namespace hgl {

/// A map with every declared parameter checked, in its plain form, and every default filled in.
/// `owner` names it in errors; `other_keys` are allowed, and left to the caller.
Value resolve_parameters(const std::vector<Parameter>& parameters, const Value& given,
                         const std::string& owner, std::vector<std::string> other_keys,
                         const Registry& registry);

}  // namespace hgl
