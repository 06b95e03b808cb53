// What inner loops need from the machine: its vector unit, and memory laid out for it.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <hgl/api.hpp>
#include <memory>

#include "core/pages.hpp"

namespace hgl {

/// Whether the processor has AVX2 and FMA, and the portable code has not been asked for.
bool use_avx2();
/// Lets tests and benchmarks run the code that other processors get.
HGL_API void force_portable_code(bool forced);

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx2"), gnu::flatten]] void run_with_avx2(const Body& body) {
  body();
}
#endif

/// Runs body(), compiled with all that it calls for the best vector unit. The bits do not change.
template <class Body>
void vectorized(const Body& body) {
#ifdef __x86_64__
  if (use_avx2()) {
    run_with_avx2(body);
    return;
  }
#endif
  body();
}

/// Starts to fetch memory that will be read soon. It need not be valid.
inline void prefetch(const void* memory, std::size_t bytes) {
  for (std::size_t line = 0; line < bytes; line += 64) {
    __builtin_prefetch(static_cast<const char*>(memory) + line);
  }
}

/// An array of plain values that start out undefined.
template <class Item>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t count)
      : items_(static_cast<Item*>(allocate_aligned(count * sizeof(Item)))) {}

  Item* data() { return items_.get(); }
  const Item* data() const { return items_.get(); }
  Item& operator[](std::size_t at) { return data()[at]; }
  const Item& operator[](std::size_t at) const { return data()[at]; }

 private:
  struct Release {
    void operator()(Item* items) const { std::free(items); }
  };
  std::unique_ptr<Item, Release> items_;
};

constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return divide_up(count, multiple) * multiple;
}

}  // namespace hgl
