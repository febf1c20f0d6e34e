// What scheduler_suite.hpp needs of a scheduler: deferring and timers.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <thread>

namespace tick::testing {

/// Threads: the suite makes every call from one thread, from outside run() and from callbacks.
/// Errors: a callback throws only to stop an interval that could not be cleared.
class Scheduler {
 public:
  using Callback = std::function<void()>;
  using Delay = std::chrono::milliseconds;
  using Time = std::chrono::nanoseconds;
  /// Names a callback for clear().
  using Id = std::uint64_t;
  static constexpr Id no_id = 0;

  virtual ~Scheduler() = default;

  /// Runs the callback soon. Returns no_id if a deferred callback cannot be cleared.
  virtual Id defer(Callback callback) = 0;
  virtual Id set_timeout(Callback callback, Delay delay) = 0;
  virtual Id set_interval(Callback callback, Delay period) = 0;
  virtual void clear(Id id) = 0;
  /// Returns when no callback is left. May be called again.
  virtual void run() = 0;

  // Override these three for a clock that moves only when the scheduler waits or spend() is called.
  virtual bool has_virtual_clock() const { return false; }
  virtual Time now() { return std::chrono::steady_clock::now().time_since_epoch(); }
  /// Lets time pass as a busy callback would.
  virtual void spend(Delay time) { std::this_thread::sleep_for(time); }
};

struct SchedulerMaker {
  std::string name;
  std::function<std::unique_ptr<Scheduler>()> make;
};

inline std::ostream& operator<<(std::ostream& out, const SchedulerMaker& maker) {
  return out << maker.name;
}

}  // namespace tick::testing
