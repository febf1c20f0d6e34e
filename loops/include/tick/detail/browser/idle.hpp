// Idle callbacks, and the periods in which they run (rule B8).
#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <type_traits>
#include <utility>

#include <tick/detail/browser/frames.hpp>
#include <tick/detail/browser/task_sources.hpp>
#include <tick/idle_deadline.hpp>

namespace tick::detail {

template <Choices P>
class IdlePeriods {
 public:
  static constexpr Phase phase = Phase::idle;

  IdlePeriods(HtmlTimers<P>& timers, const Frames<P>& frames) : timers_(timers), frames_(frames) {}

  template <CallbackMaybeTaking<IdleDeadline> F>
  IdleHandle request(F&& callback, Milliseconds timeout) {
    struct Request {
      std::decay_t<F> call;
      IdleHandle handle;
    };
    const auto request = std::make_shared<Request>(Request{std::forward<F>(callback), {}});
    const auto run = [this, request](bool did_timeout) {
      cancel(request->handle);
      call_with(request->call, deadline(did_timeout));
    };
    try {
      if (timeout.count() >= 1 && timeout <= Milliseconds(longest_delay)) {
        request->handle.timeout = timers_.set_alarm([run] { run(true); }, timeout);
      }
      request->handle.id = callbacks_.push([run] { run(false); });
    } catch (...) {
      timers_.clear(request->handle.timeout);
      throw;
    }
    return request->handle;
  }

  void cancel(IdleHandle handle) {
    callbacks_.clear(handle.id);
    timers_.clear(handle.timeout);
  }

  bool holds_callbacks() const noexcept { return callbacks_.holds_tasks(); }
  /// When a callback can next run if no task comes first, or never.
  Instant next() const noexcept { return callbacks_.size() != 0 ? next_period_ : never; }

  void begin() {
    may_run_ = true;
    const Instant now = timers_.clock().now();
    if (now < next_period_ || (now < latest_end_ && callbacks_.has_next())) return;
    latest_end_ = now + longest_period;
    callbacks_.start_batch();
  }
  bool has_batch() {
    return std::exchange(may_run_, false) && callbacks_.has_next() &&
           time_left(this, latest_end_) > Instant{};
  }

  void drain(auto& checkpoint) {
    const AtExit note_end([&] {
      if (!callbacks_.has_next()) next_period_ = end_by(latest_end_);
    });
    checkpoint.run_task([&] { callbacks_.run_next(); });
  }

  void for_each_store(auto visit) { visit(callbacks_); }
  void count(Stats& stats) const { stats.tasks += callbacks_.size(); }

 private:
  static constexpr std::chrono::milliseconds longest_period{50};

  Instant end_by(Instant latest) {
    return std::min({latest, timers_.rules().first_deadline(), frames_.next()});
  }

  static Instant time_left(void* periods, Instant latest) {
    auto& self = *static_cast<IdlePeriods*>(periods);
    return self.end_by(latest) - self.timers_.clock().now();
  }

  IdleDeadline deadline(bool did_timeout) {
    const Instant latest = did_timeout ? timers_.clock().now() : latest_end_;
    return {did_timeout ? latest : end_by(latest), latest, this, &time_left, did_timeout};
  }

  HtmlTimers<P>& timers_;
  const Frames<P>& frames_;
  Instant latest_end_{};
  Instant next_period_{};  // Callbacks asked for during a period wait until it has ended.
  bool may_run_ = false;   // Each callback is a task, so a turn has one at most.
  Batches<typename P::Queue> callbacks_;
};

}  // namespace tick::detail
