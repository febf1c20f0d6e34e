// Counts allocations by standing in front of the allocator: glibc's, or one such as jemalloc that
// is linked or preloaded. The definitions are weak, so a program's own take their place.
#include "workloads/harness/allocations.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace tickbench {
namespace {

// One for each thread, since a locked increment would be charged to whoever allocates.
struct alignas(64) Tally {
  std::atomic<std::uint64_t> calls;

  std::uint64_t get() const { return calls.load(std::memory_order_relaxed); }
  void set(std::uint64_t count) { calls.store(count, std::memory_order_relaxed); }
};

constinit std::array<Tally, 1024> tallies{};

// The first thread keeps its tally. Those of later threads, which come and go, are used in turn.
Tally& own_tally() {
  static constinit std::atomic<std::size_t> threads = 0;
  static constinit thread_local Tally* own = nullptr;
  if (own == nullptr) [[unlikely]] {
    const std::size_t earlier = threads++;
    own = &tallies[earlier == 0 ? 0 : 1 + earlier % (tallies.size() - 1)];
  }
  return *own;
}

}  // namespace

std::uint64_t allocations() {
  std::uint64_t sum = 0;
  for (const Tally& tally : tallies) sum += tally.get();
  return sum;
}

bool counts_allocations() {
  void* (*volatile const allocate)(std::size_t) = std::malloc;
  const UncountedAllocations probe;
  const std::uint64_t before = own_tally().get();
  std::free(allocate(1));
  return own_tally().get() != before;
}

UncountedAllocations::UncountedAllocations() : before_(own_tally().get()) {}
UncountedAllocations::~UncountedAllocations() { own_tally().set(before_); }

}  // namespace tickbench

#ifndef TICKBENCH_SANITIZED

namespace {

template <auto Ours, class... Arguments>
auto count_and_call(const char* name, Arguments... arguments) {
  static constinit std::atomic<void*> found = nullptr;
  void* next = found.load(std::memory_order_relaxed);
  if (next == nullptr) [[unlikely]] {
    found = next = dlsym(RTLD_NEXT, name);
  }
  auto& tally = tickbench::own_tally();
  tally.set(tally.get() + 1);
  return reinterpret_cast<decltype(Ours(arguments...)) (*)(Arguments...)>(next)(arguments...);
}

void* or_throw(auto allocate) {
  for (;;) {
    if (void* block = allocate()) return block;
    const std::new_handler make_room = std::get_new_handler();
    if (make_room == nullptr) throw std::bad_alloc();
    make_room();
  }
}

}  // namespace

extern "C" {

[[gnu::weak]] void* malloc(std::size_t size) noexcept {
  return count_and_call<malloc>("malloc", size);
}

[[gnu::weak]] void* calloc(std::size_t count, std::size_t size) noexcept {
  return count_and_call<calloc>("calloc", count, size);
}

[[gnu::weak]] void* realloc(void* block, std::size_t size) noexcept {
  return count_and_call<realloc>("realloc", block, size);
}

[[gnu::weak]] void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return count_and_call<aligned_alloc>("aligned_alloc", alignment, size);
}

[[gnu::weak]] int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  return count_and_call<posix_memalign>("posix_memalign", block, alignment, size);
}
}

// As the standard library's, which call malloc. Other allocators bring their own, which do not.

[[gnu::weak]] void* operator new(std::size_t size) {
  return or_throw([size] { return malloc(std::max<std::size_t>(size, 1)); });
}

[[gnu::weak]] void* operator new(std::size_t size, std::align_val_t alignment) {
  // Not aligned_alloc, which some builds of jemalloc leave to glibc.
  const std::size_t step = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
  return or_throw([=] {
    void* block = nullptr;
    return posix_memalign(&block, step, std::max<std::size_t>(size, 1)) == 0 ? block : nullptr;
  });
}

[[gnu::weak]] void* operator new[](std::size_t size) { return operator new(size); }

[[gnu::weak]] void* operator new[](std::size_t size, std::align_val_t alignment) {
  return operator new(size, alignment);
}

#endif
