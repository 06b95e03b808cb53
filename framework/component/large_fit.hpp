// When the fits on several folds take turns.
#pragma once

#include <hgl/task.hpp>

namespace hgl {

/// A large fit keeps the threads busy by itself, and several at once would multiply the memory.
/// Small ones go a thread each.
inline bool is_large_fit(const Task& task) { return task.instances() >= 20'000; }

}  // namespace hgl
