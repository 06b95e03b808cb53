#include "support/threads.hpp"

#include <dlfcn.h>
#include <omp.h>

#include <hgl/context.hpp>
#include <mutex>

namespace hgl {
namespace {

/// Looked up by name, as the system chooses the BLAS behind Armadillo at run time.
class BlasThreads {
 public:
  BlasThreads(const char* getter, const char* setter)
      : get_(reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, getter))),
        set_(reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, setter))) {}

  void pin() {
    if (get_ != nullptr && set_ != nullptr) {
      before_ = get_();
      set_(1);
    }
  }
  void restore() const {
    if (before_ > 1) {
      set_(before_);
    }
  }

 private:
  int (*get_)();
  void (*set_)(int);
  int before_ = 0;
};

/// A BLAS has one count for the whole process, so the holders are counted here.
struct BlasPin {
  std::mutex mutex;
  std::size_t holders = 0;
  std::array<BlasThreads, 2> libraries{{{"openblas_get_num_threads", "openblas_set_num_threads"},
                                        {"MKL_Get_Max_Threads", "MKL_Set_Num_Threads"}}};
};

BlasPin& blas_pin() {
  static BlasPin pin;
  return pin;
}

thread_local std::size_t pins_here = 0;
thread_local int openmp_threads_before = 0;

}  // namespace

std::size_t usable_cores() {
  return static_cast<std::size_t>(pins_here > 0 ? openmp_threads_before : omp_get_max_threads());
}

bool in_parallel_loop() { return omp_in_parallel() != 0; }

void run_on_threads(std::size_t threads, std::size_t count,
                    const std::function<void(std::size_t)>& body) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::size_t i = 0; i < count; ++i) {
    body(i);
  }
}

// The OpenMP build of OpenBLAS goes by the calling thread's OpenMP count, and overwrites it.
SerialBlas::SerialBlas() {
  if (pins_here++ > 0) {
    return;
  }
  openmp_threads_before = omp_get_max_threads();
  omp_set_num_threads(1);
  BlasPin& pin = blas_pin();
  const std::scoped_lock lock(pin.mutex);
  if (pin.holders++ == 0) {
    std::ranges::for_each(pin.libraries, &BlasThreads::pin);
  }
}

SerialBlas::~SerialBlas() {
  if (--pins_here > 0) {
    return;
  }
  BlasPin& pin = blas_pin();
  const std::scoped_lock lock(pin.mutex);
  if (--pin.holders == 0) {
    std::ranges::for_each(pin.libraries, &BlasThreads::restore);
  }
  omp_set_num_threads(openmp_threads_before);
}

}  // namespace hgl
