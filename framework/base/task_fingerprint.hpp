// A hash of part of a task, for cache keys.
#pragma once

#include <hgl/task.hpp>

namespace hgl {

/// Covers all of a task but the values of its labels.
Fingerprint fingerprint_without_labels(const Task& task);

}  // namespace hgl
