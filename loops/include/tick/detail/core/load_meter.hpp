// Works out a loop's Load from the times at which its turns and sleeps end. It needs no timer, so
// it neither wakes the loop nor changes its order.
#pragma once

#include <tick/clock.hpp>
#include <tick/stats.hpp>

namespace tick::detail {

class LoadMeter {
 public:
  explicit LoadMeter(Instant now) noexcept : last_(now) {}

  /// The time since the last call was outside any run.
  void resume_at(Instant now) noexcept { last_ = now; }
  void worked_until(Instant now) noexcept;
  void slept_until(Instant now) noexcept;

  const Load& figures() const noexcept { return load_; }

 private:
  Instant last_;
  Load load_;
};

}  // namespace tick::detail
