// What the process uses besides time, which says why a row is fast or slow.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>

namespace tickbench {

/// A counter of perf_event_open, for user space, in this thread and those that it starts later.
class PerfCounter {
 public:
  PerfCounter(std::uint32_t type, std::uint64_t event);
  PerfCounter(const PerfCounter&) = delete;
  PerfCounter& operator=(const PerfCounter&) = delete;
  ~PerfCounter();

  /// No value if the machine lacks it, forbids it, or has had to share it with other events.
  std::optional<double> read() const;

 private:
  int descriptor_;
};

/// Totals of all threads so far, by the name of a row's counter. What cannot be counted is absent.
/// The first call must come before the row starts any thread.
using Usage = std::map<std::string_view, double>;
Usage usage_so_far();

/// The system calls that this thread makes in `work`, each of which is slowed by microseconds.
/// No value where the process may not be traced.
std::optional<std::uint64_t> count_system_calls(const std::function<void()>& work);

}  // namespace tickbench
