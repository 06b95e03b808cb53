#include "numerics/machine.hpp"

#include <atomic>

namespace hgl {
namespace {

std::atomic<bool> portable_code_forced = false;

}  // namespace

bool has_wide_vectors() {
#ifdef __x86_64__
  static const bool present = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return present && !portable_code_forced.load(std::memory_order_relaxed);
#else
  return false;
#endif
}

void force_portable_code(bool forced) { portable_code_forced = forced; }

}  // namespace hgl
