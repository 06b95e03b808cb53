#include "support/blas_memory.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <hgl/error.hpp>
#include <mutex>
#include <vector>

#include "support/system/memory.hpp"
#include "support/text/text.hpp"
#include "support/threads.hpp"

namespace hgl {

std::size_t threads_with_buffers(std::size_t wanted) {
  wanted = wanted == 0 ? usable_cores() : wanted;
  const auto claim = reinterpret_cast<void* (*)(int)>(dlsym(RTLD_DEFAULT, "blas_memory_alloc"));
  const auto release = reinterpret_cast<void (*)(void*)>(dlsym(RTLD_DEFAULT, "blas_memory_free"));
  const std::optional<double> room = address_space_left();
  if (!room || claim == nullptr || release == nullptr) {
    return wanted;
  }
  // A released buffer stays mapped, and serves the next caller in the process.
  static std::mutex mutex;
  static std::size_t claimed = 0;
  const std::scoped_lock lock(mutex);
  constexpr double a_thread = 145e6;  // The buffer, and a stack.
  if (claimed == 0 && *room < a_thread) {
    throw InputError(fmt::format(
        "matrix products need about {} of address space, and the limit leaves only {}; raise it "
        "with ulimit -v or ulimit -d",
        format_bytes(a_thread), format_bytes(std::max(*room, 0.0))));
  }
  // Further threads may take half of the room.
  const auto more = static_cast<std::size_t>(std::max(*room, 0.0) / 2 / a_thread);
  const std::size_t threads = std::clamp<std::size_t>(claimed + more, 1, wanted);
  std::vector<void*> buffers(threads > claimed ? threads : 0);
  for (void*& buffer : buffers) {
    buffer = claim(0);
  }
  for (void* buffer : buffers) {
    release(buffer);
  }
  claimed = std::max(claimed, threads);
  return threads;
}

}  // namespace hgl
