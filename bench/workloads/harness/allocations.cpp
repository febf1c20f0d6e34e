// Counts allocations by standing in front of glibc's allocator.
#include "workloads/harness/allocations.hpp"

#include <cstddef>

constinit thread_local std::uint64_t tickbench::thread_allocations = 0;

#ifdef TICKBENCH_SANITIZED

bool tickbench::counts_allocations() { return false; }

#else

bool tickbench::counts_allocations() { return true; }

extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept {
  ++tickbench::thread_allocations;
  return __libc_malloc(size);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  ++tickbench::thread_allocations;
  return __libc_calloc(count, size);
}

void* realloc(void* block, std::size_t size) noexcept {
  ++tickbench::thread_allocations;
  return __libc_realloc(block, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  ++tickbench::thread_allocations;
  return __libc_memalign(alignment, size);
}
}

#endif
