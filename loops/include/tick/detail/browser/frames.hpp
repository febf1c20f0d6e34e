// Animation frames: when the next is due, and the phase that runs its callbacks (rule B4).
#pragma once

#include <algorithm>
#include <concepts>
#include <ratio>
#include <stdexcept>
#include <utility>

#include <tick/detail/core/batches.hpp>
#include <tick/detail/core/parts.hpp>

namespace tick::detail {

/// A callback that takes an `Argument`, or leaves it out.
template <class F, class Argument>
concept CallbackMaybeTaking = Callback<F> || Callback<F, Argument>;

template <class Argument, CallbackMaybeTaking<Argument> F>
void call_with(F& callback, Argument argument) {
  if constexpr (std::invocable<F&, Argument>) {
    callback(std::move(argument));
  } else {
    callback();
  }
}

template <Choices P>
class Frames {
 public:
  static constexpr Phase phase = Phase::render;

  explicit Frames(typename P::Clock& clock) : clock_(clock) {}

  void set_rate(double per_second) {
    if (per_second != 0 && !(per_second >= 1e-3 && per_second <= 1e6)) {
      throw std::invalid_argument("tick: a frame rate is 0, or from 0.001 to 1,000,000");
    }
    interval_ = Instant(per_second == 0 ? 0 : static_cast<Instant::rep>(1e9 / per_second));
    next_ = callbacks_.size() != 0 ? frame_after(clock_.now()) : never;
  }

  template <CallbackMaybeTaking<Instant> F>
  FrameHandle request(F&& callback) {
    const FrameHandle handle{callbacks_.push(
        [this, call = std::forward<F>(callback)]() mutable { call_with(call, time_); })};
    if (next_ == never) next_ = frame_after(clock_.now());
    return handle;
  }
  void cancel(FrameHandle handle) { callbacks_.clear(handle.id); }

  /// When a callback is next to run, or never.
  Instant next() const noexcept { return callbacks_.size() != 0 ? next_ : never; }
  bool is_due() { return next_ != never && clock_.stamp() >= next_; }

  void begin() {
    time_ = std::max(clock_.now(), std::exchange(next_, never));
    callbacks_.start_batch();
  }
  bool has_batch() { return callbacks_.has_next(); }

  void drain(auto& checkpoint) {
    while (has_batch()) checkpoint.run_task([&] { callbacks_.run_next(); });
  }

  void for_each_store(auto visit) { visit(callbacks_); }
  void count(Stats& stats) const { stats.tasks += callbacks_.size(); }

 private:
  Instant frame_after(Instant time) const noexcept {
    return interval_ == Instant{} ? never : time + interval_ - (time - first_) % interval_;
  }

  typename P::Clock& clock_;
  Instant next_ = never;  // Set while a frame has been asked for.
  Instant first_ = clock_.now();
  Instant interval_{std::nano::den / 60};
  Instant time_{};
  Batches<typename P::Queue> callbacks_;
};

}  // namespace tick::detail
