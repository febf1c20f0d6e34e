// The linker's --wrap sends malloc and mmap here, which moodycamel's queue and ours call. This
// works beside AddressSanitizer, which replacing them would not.
#include "support/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <concepts>
#include <cstdlib>
#include <new>

namespace {

constinit thread_local std::uint64_t attempts = 0;
constinit thread_local std::uint64_t limit = UINT64_MAX;
constinit thread_local std::ptrdiff_t live = 0;

void* counted(std::invocable auto allocate) {
  void* block = attempts++ < limit ? allocate() : nullptr;
  live += static_cast<std::ptrdiff_t>(malloc_usable_size(block));
  return block;
}

void* required(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

}  // namespace

namespace tick::testing::heap {

std::uint64_t allocations() { return attempts; }
std::ptrdiff_t live_bytes() { return live; }

Shortage::Shortage(std::uint64_t allowed) { limit = attempts + allowed; }
Shortage::~Shortage() { limit = UINT64_MAX; }
bool Shortage::has_struck() const { return attempts > limit; }

}  // namespace tick::testing::heap

extern "C" {

void* __real_malloc(std::size_t bytes);
void __real_free(void* block);
void* __real_mmap(void* hint, std::size_t bytes, int access, int flags, int fd, off_t offset);
int __real_munmap(void* start, std::size_t bytes);

void* __wrap_mmap(void* hint, std::size_t bytes, int access, int flags, int fd, off_t offset) {
  void* start =
      attempts++ < limit ? __real_mmap(hint, bytes, access, flags, fd, offset) : MAP_FAILED;
  if (start != MAP_FAILED) live += static_cast<std::ptrdiff_t>(bytes);
  return start;
}

int __wrap_munmap(void* start, std::size_t bytes) {
  live -= static_cast<std::ptrdiff_t>(bytes);
  return __real_munmap(start, bytes);
}

void* __wrap_malloc(std::size_t bytes) {
  return counted([&] { return __real_malloc(bytes); });
}

void __wrap_free(void* block) {
  live -= static_cast<std::ptrdiff_t>(malloc_usable_size(block));
  __real_free(block);
}
}

void* operator new(std::size_t bytes) {
  return required(__wrap_malloc(std::max<std::size_t>(bytes, 1)));
}
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  return __wrap_malloc(bytes);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return required(counted([&] { return memalign(static_cast<std::size_t>(alignment), bytes); }));
}

void operator delete(void* block) noexcept { __wrap_free(block); }
void operator delete(void* block, std::size_t) noexcept { __wrap_free(block); }
void operator delete(void* block, std::align_val_t) noexcept { __wrap_free(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { __wrap_free(block); }
