// The calls that the browser loop adds. It has no state: each call forwards to a part.
#pragma once

#include <stdexcept>
#include <utility>

#include <tick/detail/browser/idle.hpp>
#include <tick/detail/core/loop_api.hpp>

namespace tick::detail {

/// `Variant` also has the members `tasks_`, `frames_`, `idle_` and `mutations_`.
template <class Variant, Choices P>
class BrowserApi : public LoopApi<Variant, P> {
  using Base = LoopApi<Variant, P>;

 public:
  using Base::clear;

  /// Throws std::invalid_argument for TaskSource::timer, whose tasks come from timers alone.
  template <Callback F>
  [[gnu::always_inline]] void queue_task(TaskSource source, F&& callback) {
    if (source >= TaskSource::timer) {
      throw std::invalid_argument("tick: use set_timeout for timers");
    }
    own().tasks_.push(source, as(CallbackKind::task, std::forward<F>(callback)));
  }

  template <Callback F>
  [[gnu::always_inline]] void post_message(F&& callback) {
    queue_task(TaskSource::message, std::forward<F>(callback));
  }

  void queue_task(TaskSource source, OwnedNode auto& node) {
    if (!node.queued()) queue_task(source, node.claim());
  }
  void post_message(OwnedNode auto& node) { queue_task(TaskSource::message, node); }

  /// Higher goes first, and equals take turns. The defaults run from 50 down to 0 in steps of 10.
  void set_priority(TaskSource source, int priority) noexcept {
    own().tasks_.set_priority(source, priority);
  }

  /// 60 at first. 0 turns rendering off, as in a worker: frame callbacks then wait, without keeping
  /// the loop alive. Throws std::invalid_argument unless it is 0 or from 0.001 to 1,000,000.
  void set_frame_rate(double per_second) { own().frames_.set_rate(per_second); }

  /// `callback` may take the frame's time, as an Instant.
  template <CallbackMaybeTaking<Instant> F>
  FrameHandle request_animation_frame(F&& callback) {
    return own().frames_.request(as(CallbackKind::frame, std::forward<F>(callback)));
  }
  void cancel_animation_frame(FrameHandle handle) { clear(handle); }
  void clear(FrameHandle handle) { own().frames_.cancel(handle); }

  /// Runs `callback`, which may take an IdleDeadline, when no task is ready; or as a timer task
  /// once the timeout has passed. A timeout below 1 ms or above `longest_delay` is none.
  template <CallbackMaybeTaking<IdleDeadline> F>
  IdleHandle request_idle_callback(F&& callback, Milliseconds timeout = {}) {
    return own().idle_.request(as(CallbackKind::idle, std::forward<F>(callback)), timeout);
  }
  void cancel_idle_callback(IdleHandle handle) { clear(handle); }
  void clear(IdleHandle handle) { own().idle_.cancel(handle); }

  /// A MutationObserver: `callback` runs once in the next delivery after any number of mutate().
  template <Callback F>
  MutationHandle observe_mutations(F&& callback) {
    return own().mutations_.add(as(CallbackKind::mutation, std::forward<F>(callback)));
  }
  void mutate(MutationHandle handle) { own().mutations_.mutate(handle, own().checkpoint_); }
  void clear(MutationHandle handle) noexcept { own().mutations_.remove(handle); }

 protected:
  using Base::as, Base::Base, Base::own;

 private:
  friend Base;

  template <Callback F>
  void queue_close(F&& callback) {
    queue_task(TaskSource::networking, std::forward<F>(callback));
  }
  template <Callback F>
  void queue_yield(F&& callback) {
    post_message(std::forward<F>(callback));
  }
};

}  // namespace tick::detail
