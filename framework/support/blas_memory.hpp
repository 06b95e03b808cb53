// OpenBLAS maps a large buffer for each thread that calls it. Where a limit on the address space
// (ulimit -v or -d) refuses that, it tries again for ever.
#pragma once

#include <cstddef>

namespace hgl {

/// Under such a limit, claims the buffers now, before the data can take their room. Returns how
/// many of the threads (0 for every core) got one, or throws an InputError if none did.
std::size_t threads_with_buffers(std::size_t wanted);

}  // namespace hgl
