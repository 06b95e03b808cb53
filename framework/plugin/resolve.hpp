// Checking values against declared parameters.
#pragma once

#include <hgl/registry.hpp>

namespace hgl {

/// The parameters that the framework adds to every component of a kind.
std::vector<Parameter> common_parameters(Kind kind);

/// The keys of one entry of `terms`, beside `edges`.
std::vector<Parameter> term_parameters();

/// What a parameter accepts, in words: "a number, 0 or more".
std::string describe_values(const Parameter& parameter);

/// A map with every declared parameter checked, in its plain form, and every default filled in.
/// `owner` names it in errors; `other_keys` are allowed, and left to the caller.
Value resolve_parameters(const std::vector<Parameter>& parameters, const Value& given,
                         const std::string& owner, std::vector<std::string> other_keys,
                         const Registry& registry);

}  // namespace hgl
