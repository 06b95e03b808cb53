// What inner loops need from the machine: memory laid out for its vector unit and caches.
#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <hgl/context.hpp>
#include <hgl/vectorized.hpp>
#include <memory>
#include <numeric>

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

/// Four sums at once, which vector code can keep in one register.
inline double inner_product(const double* a, const double* b, std::size_t count) {
  std::array<double, 4> sums{};
  std::size_t at = 0;
  for (; at + sums.size() <= count; at += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
      sums[lane] += a[at + lane] * b[at + lane];
    }
  }
  for (; at < count; ++at) {
    sums[0] += a[at] * b[at];
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// Sums body(begin, end) over blocks of [0, count), in an order that no thread count changes.
template <class Body>
double sum_of_blocks(std::size_t count, std::size_t block, const Context& context,
                     const Body& body) {
  std::vector<double> sums(divide_up(count, block));
  context.parallel_blocks(count, block, [&](std::size_t begin, std::size_t end) {
    vectorized([&] { sums[begin / block] = body(begin, end); });
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace hgl
