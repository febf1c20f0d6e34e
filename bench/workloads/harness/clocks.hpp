#pragma once

#include <chrono>
#include <cstdint>

namespace tickbench {

inline std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Keeps the core busy.
inline void spin_for(std::chrono::nanoseconds duration) {
  const std::int64_t end = now_ns() + duration.count();
  while (now_ns() < end) {
  }
}

/// What one call of now_ns() takes: the floor under every latency.
double clock_cost_ns();
std::int64_t thread_cpu_ns();

}  // namespace tickbench
