// What inner loops need from the machine: memory laid out for its vector unit and caches.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <hgl/vectorized.hpp>
#include <memory>

#include "support/system/pages.hpp"

namespace hgl {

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
