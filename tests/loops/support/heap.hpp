// Counts the calling thread's allocations, and makes them fail.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tick::testing::heap {

std::uint64_t allocations();
/// Allocated less freed. Only differences mean anything.
std::ptrdiff_t live_bytes();

/// While it lives, every allocation after the first `allowed` fails.
class Shortage {
 public:
  explicit Shortage(std::uint64_t allowed);
  Shortage(const Shortage&) = delete;
  ~Shortage();
  bool has_struck() const;
};

}  // namespace tick::testing::heap
