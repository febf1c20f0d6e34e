#include "js/watchdog.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <condition_variable>
#include <ctime>
#include <fstream>
#include <mutex>
#include <utility>

#include "js/limits.hpp"

namespace tickbench::js {
namespace {

using namespace std::chrono_literals;

struct Usage {
  std::chrono::nanoseconds time;
  std::size_t bytes;

  static Usage of(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    std::size_t mapped_pages = 0;
    std::size_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return {std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec),
            resident_pages * getpagesize()};
  }
};

}  // namespace

Watchdog::Watchdog(std::function<void()> interrupt) {
  clockid_t clock{};
  pthread_getcpuclockid(pthread_self(), &clock);
  thread_ = std::jthread([this, clock, start = Usage::of(clock),
                          interrupt = std::move(interrupt)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    while (!sleeper.wait_for(lock, stop, 10ms, [&] { return stop.stop_requested(); })) {
      const auto [time, bytes] = Usage::of(clock);
      if (time > start.time + limits::processor_time) passed_ = Passed::time;
      if (bytes > start.bytes + limits::memory_bytes) passed_ = Passed::memory;
      const std::optional<std::string> cause = verdict();
      if (!cause) continue;
      interrupt();
      // One built-in call, such as filling a huge buffer, may never look for an interrupt.
      if (time > start.time + limits::processor_time + 2s ||
          bytes > start.bytes + limits::memory_bytes / 2 * 3) {
        fmt::print(stderr, "tickbench: {}\n", *cause);
        _exit(2);
      }
    }
  });
}

std::optional<std::string> Watchdog::verdict() const {
  if (passed_ == Passed::nothing) return std::nullopt;
  return "stopped at the limit of " +
         (passed_ == Passed::time
              ? fmt::format("{} s of processor time", limits::processor_time.count())
              : fmt::format("{} MiB of memory", limits::memory_bytes >> 20));
}

}  // namespace tickbench::js
