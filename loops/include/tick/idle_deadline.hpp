// What an idle callback is told.
#pragma once

#include <algorithm>

#include <tick/clock.hpp>

namespace tick {

/// Valid for as long as its loop.
class IdleDeadline {
 public:
  using TimeLeft = Instant (*)(void* idle_periods, Instant latest);

  IdleDeadline(Instant at_call, Instant latest, void* periods, TimeLeft time_left, bool timed_out)
      : end(at_call),
        did_timeout(timed_out),
        latest_(latest),
        periods_(periods),
        left_(time_left) {}

  /// When the idle period ends, on the loop's clock, as things stood when the callback began.
  Instant end;
  bool did_timeout;

  /// Worked out anew at each call, so a timer or frame asked for meanwhile shortens it.
  Instant time_remaining() const { return std::max(left_(periods_, latest_), Instant{}); }

 private:
  Instant latest_;
  void* periods_;
  TimeLeft left_;
};

}  // namespace tick
