#pragma once

#include <cstdint>

namespace tickbench {

/// Calls of malloc, operator new and their relatives so far, on every thread.
std::uint64_t allocations();

/// False where another allocator has taken the counter's place: a sanitizer, or one that is
/// linked statically.
bool counts_allocations();

/// Leaves out what this thread allocates meanwhile, as the harness's own.
class UncountedAllocations {
 public:
  UncountedAllocations();
  UncountedAllocations(const UncountedAllocations&) = delete;
  UncountedAllocations& operator=(const UncountedAllocations&) = delete;
  ~UncountedAllocations();

 private:
  std::uint64_t before_;
};

}  // namespace tickbench
