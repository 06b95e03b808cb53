// Huge pages, which spare large arrays most of their page faults and TLB misses.
#pragma once

#include <cstddef>

namespace hgl {

/// Aligned to a cache line, and on huge pages if large. Release it with std::free.
void* allocate_aligned(std::size_t bytes);
/// Asks for huge pages under memory that has not been written yet.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace hgl
