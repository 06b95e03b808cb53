// The only door to OpenMP.
#pragma once

#include <cstddef>
#include <functional>

namespace hgl {

std::size_t usable_cores();
bool in_parallel_loop();
/// Calls body(i) for i in [0, count) on that many threads. The body must not throw.
void run_on_threads(std::size_t threads, std::size_t count,
                    const std::function<void(std::size_t)>& body);

}  // namespace hgl
