#include "base/threads.hpp"

#include <dlfcn.h>
#include <omp.h>

namespace hgl {

std::size_t usable_cores() { return static_cast<std::size_t>(omp_get_max_threads()); }

bool in_parallel_loop() { return omp_in_parallel() != 0; }

void run_on_threads(std::size_t threads, std::size_t count,
                    const std::function<void(std::size_t)>& body) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::size_t i = 0; i < count; ++i) {
    body(i);
  }
}

void pin_blas_to_one_thread() {
  // Looked up by name, as the system chooses the BLAS behind Armadillo at run time.
  for (const char* name : {"openblas_set_num_threads", "MKL_Set_Num_Threads"}) {
    if (void* symbol = dlsym(RTLD_DEFAULT, name)) {
      reinterpret_cast<void (*)(int)>(symbol)(1);
    }
  }
}

}  // namespace hgl
