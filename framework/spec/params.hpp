// A spec's own knobs: `params`, used as $name, in arithmetic, or in the formula of a step.
#pragma once

#include <hgl/value.hpp>

namespace hgl {

/// The tree with each use of a parameter replaced by its value.
Value substitute_params(const Value& tree, const Value& params);

/// `filled` with the uses of parameters put back where `typed` has them.
Value restore_params(const Value& filled, const Value& typed);

/// Throws, with a suggestion, if `params` lacks the name.
const Value& param_named(const Value& params, const std::string& name, const Location& where);

}  // namespace hgl
