#pragma once

#include <cstdint>

namespace tickbench {

/// Calls that this thread has made to malloc and its relatives, from C++ or from C libraries.
extern constinit thread_local std::uint64_t thread_allocations;

/// False in a sanitizer build, where malloc is the sanitizer's.
bool counts_allocations();

}  // namespace tickbench
