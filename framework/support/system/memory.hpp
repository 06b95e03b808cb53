// Refusing work that cannot fit, before it starts.
#pragma once

#include <optional>
#include <string>

namespace hgl {

/// What the process's own limits (ulimit -v and -d) leave, if it has any.
std::optional<double> address_space_left();

/// What the limits of its cgroups and their parents leave, of version 1 or 2; else infinite.
/// `root` comes before the kernel's paths.
double room_in_cgroups(const std::string& root = {});

/// What the process can still get: the least of those two and of free memory.
double available_memory();

/// Throws an InputError that names `what`, the need and the room, unless the bytes fit.
void require_memory(double bytes, const std::string& what);

}  // namespace hgl
