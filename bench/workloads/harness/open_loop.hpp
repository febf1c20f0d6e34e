#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "workloads/harness/checks.hpp"
#include "workloads/harness/clocks.hpp"
#include "workloads/harness/histogram.hpp"
#include "workloads/harness/trial.hpp"

namespace tickbench {

/// Messages from another thread, at times fixed beforehand. Each wait counts from the intended
/// time, so a stall is charged to every message that it delays, even one that was sent late.
class OpenLoop {
 public:
  OpenLoop(std::uint64_t count, double gap_ns) : count_(count), gap_ns_(gap_ns) {}

  std::uint64_t count() const { return count_; }

  /// On the sender's thread: calls send_one(id) for each message as it falls due.
  void send(auto send_one) {
    const std::int64_t start = now_ns();
    start_.store(start, std::memory_order_release);
    std::int64_t now = start;
    std::int64_t lag = worst_lag_;
    for (std::uint64_t id = 0; id < count_; ++id) {
      const std::int64_t due = start + offset_ns(id);
      // While behind, the sender reads the clock only when it has caught up with its last reading.
      while (now < due) now = now_ns();
      lag = std::max(lag, now - due);
      send_one(id);
    }
    worst_lag_ = lag;
  }

  /// On the loop's thread. True for the last message.
  bool receive(std::uint64_t id) {
    waits_.record(now_ns() - start_.load(std::memory_order_acquire) - offset_ns(id));
    check_.note(id);
    return id + 1 == count_;
  }

  bool finish() { return check_.finish(count_); }

  void report(Trial& trial) const {
    waits_.report(trial);
    trial.counter("rate_per_s", 1e9 / gap_ns_);
    trial.counter("sender_lag_ns", static_cast<double>(worst_lag_));
  }

 private:
  static constexpr std::size_t cache_line = 64;

  std::int64_t offset_ns(std::uint64_t id) const {
    return static_cast<std::int64_t>(static_cast<double>(id) * gap_ns_);
  }

  std::uint64_t count_;
  double gap_ns_;
  std::atomic<std::int64_t> start_{0};   // The sender writes it before its first message.
  std::int64_t worst_lag_ = 0;           // The sender's, until it is joined.
  alignas(cache_line) Histogram waits_;  // The loop's, as is the check.
  SequenceCheck check_;
};

}  // namespace tickbench
