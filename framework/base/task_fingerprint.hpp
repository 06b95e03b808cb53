// Hashes of the parts of a task, for cache keys.
#pragma once

#include <hgl/task.hpp>

namespace hgl {

Fingerprint fingerprint_of(const EdgeSet& edges);

/// Covers all of a task but the values of its labels.
Fingerprint fingerprint_without_labels(const Task& task);

}  // namespace hgl
