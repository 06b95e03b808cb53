#include "support/system/pages.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace hgl {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

void* allocate_aligned(std::size_t bytes) {
  const std::size_t alignment = bytes >= huge_page ? huge_page : cache_line;
  const std::size_t size = (bytes / alignment + 1) * alignment;
  void* memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) {
    throw std::bad_alloc();
  }
  prefer_huge_pages(memory, size);
  return memory;
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // only advice: it may fail
  }
#endif
}

}  // namespace hgl
