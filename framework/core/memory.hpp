// Refusing work that cannot fit, before it starts.
#pragma once

#include <string>

namespace hgl {

/// What the process can still get: the least of free memory, its cgroup's and its own limits.
double available_memory();

/// Throws an InputError that names `what`, the need and the room, unless the bytes fit.
void require_memory(double bytes, const std::string& what);

}  // namespace hgl
