#include "workloads/harness/clocks.hpp"

#include <algorithm>
#include <ctime>

namespace tickbench {

double clock_cost_ns() {
  constexpr int reads = 1000;
  constexpr int tries = 5;
  std::int64_t fastest = INT64_MAX;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const std::int64_t start = now_ns();
    for (int read = 1; read < reads; ++read) now_ns();
    fastest = std::min(fastest, now_ns() - start);
  }
  return static_cast<double>(fastest) / reads;
}

std::int64_t thread_cpu_ns() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

}  // namespace tickbench
