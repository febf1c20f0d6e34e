// One of the system's huge pages, in a mapping of its own: the advice that asks for it must not
// land on the program's heap, and unmapping gives it back without a walk through that heap.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>

// Present under LeakSanitizer, which would otherwise not see the pointers that such a page holds.
extern "C" [[gnu::weak]] void __lsan_register_root_region(const void* start, std::size_t bytes);
extern "C" [[gnu::weak]] void __lsan_unregister_root_region(const void* start, std::size_t bytes);

namespace tick::detail {

inline constexpr std::size_t huge_page_bytes = 2 << 20;

inline void* map_huge_page() {
  void* mapping = mmap(nullptr, 2 * huge_page_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  // The higher of two choices, so that it joins the mapping before it.
  const std::size_t after = reinterpret_cast<std::uintptr_t>(mapping) % huge_page_bytes;
  std::byte* page = static_cast<std::byte*>(mapping) + huge_page_bytes - after;
  munmap(mapping, huge_page_bytes - after);
  if (after != 0) munmap(page + huge_page_bytes, after);
  madvise(page, huge_page_bytes, MADV_HUGEPAGE);
  if (__lsan_register_root_region != nullptr) __lsan_register_root_region(page, huge_page_bytes);
  return page;
}

inline void unmap_huge_page(void* page) noexcept {
  if (__lsan_unregister_root_region != nullptr) {
    __lsan_unregister_root_region(page, huge_page_bytes);
  }
  munmap(page, huge_page_bytes);
}

}  // namespace tick::detail
