// Notices a checkpoint that does not end, and tells the program's hook.
#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

#include <tick/clock.hpp>
#include <tick/detail/core/errors.hpp>
#include <tick/detail/support.hpp>
#include <tick/stats.hpp>

namespace tick::detail {

class Stalls {
 public:
  /// Times one checkpoint.
  struct Stopwatch {
    Instant began{};
    Instant next_report{};
  };

  Function<Stats&> take_stats;

  void set_hook(std::chrono::nanoseconds threshold, Function<const Stats&> hook);
  bool has_hook() const noexcept { return rarely(hook_ != nullptr); }
  /// Calls the hook if it is time to. Returns whether it was.
  bool look(Stopwatch& stopwatch);

  bool drop_all() noexcept { return std::exchange(hook_, nullptr) != nullptr; }

 private:
  SharedHandler<const Stats&> hook_;
  std::chrono::nanoseconds threshold_{0};
};

}  // namespace tick::detail
