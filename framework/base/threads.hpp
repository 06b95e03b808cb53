// The only door to OpenMP and to the threads of BLAS.
#pragma once

#include <cstddef>
#include <functional>

namespace hgl {

std::size_t usable_cores();
bool in_parallel_loop();
/// Calls body(i) for i in [0, count) on that many threads. The body must not throw.
void run_on_threads(std::size_t threads, std::size_t count,
                    const std::function<void(std::size_t)>& body);
/// BLAS sums change with its thread count, so we keep it to one and run it from our own threads.
void pin_blas_to_one_thread();

}  // namespace hgl
