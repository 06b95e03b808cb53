// What a fit will need.
#pragma once

#include <hgl/spec.hpp>

namespace hgl {

/// Roughly the bytes that tuning and held-out scores add to one fit of the spec, which takes
/// `one_fit`: the fits of several folds at once, and the results that the cache keeps.
HGL_API double tuning_memory(const Spec& spec, const Task& task, double one_fit,
                             const Context& context);

}  // namespace hgl
