// The calls that the two Node loops add. It has no state: each call forwards to a part.
#pragma once

#include <utility>

#include <tick/detail/core/loop_api.hpp>
#include <tick/detail/node/checkpoint.hpp>
#include <tick/detail/node/phases.hpp>

namespace tick::detail {

/// `Variant` also has the members `hooks_`, `poll_`, `check_` and `close_`.
template <class Variant, Choices P>
class NodeApi : public LoopApi<Variant, P> {
  using Base = LoopApi<Variant, P>;

 public:
  using Base::clear, Base::has_ref, Base::pending, Base::ref, Base::unref;

  template <Callback F>
  [[gnu::always_inline]] void next_tick(F&& callback) {
    own().checkpoint_.rules.ticks.push(as(CallbackKind::tick, std::forward<F>(callback)));
  }

  template <Callback F>
  [[gnu::always_inline]] ImmediateHandle set_immediate(F&& callback) {
    return {own().check_.immediates.push(as(CallbackKind::immediate, std::forward<F>(callback)))};
  }

  /// The closure is destroyed by the next check phase, or when run() returns.
  void clear(ImmediateHandle handle) { own().check_.immediates.clear(handle.id); }
  void ref(ImmediateHandle handle) { own().check_.immediates.set_referenced(handle.id, true); }
  void unref(ImmediateHandle handle) { own().check_.immediates.set_referenced(handle.id, false); }
  /// Both are false once the immediate has begun to run or is cleared.
  bool has_ref(ImmediateHandle handle) { return own().check_.immediates.is_referenced(handle.id); }
  bool pending(ImmediateHandle handle) { return own().check_.immediates.is_waiting(handle.id); }

  /// Starts the timer's delay again. Returns false, and does nothing, if the timer is cleared, or
  /// is a timeout that has run and was not retained.
  [[gnu::always_inline]] bool refresh(TimerHandle handle) { return own().timers_.refresh(handle); }
  void ref(TimerHandle handle) noexcept { own().timers_.set_referenced(handle, true); }
  void unref(TimerHandle handle) { own().timers_.set_referenced(handle, false); }
  /// False for a timer that is spent or cleared.
  bool has_ref(TimerHandle handle) noexcept { return own().timers_.is_referenced(handle); }

  /// What refresh() would do to a spent timeout had it been retained, for a host that keeps the
  /// callback itself. The result is referenced. It is empty where the runtime would not revive the
  /// timer: on Node 10, if it was ever unreferenced.
  template <Callback F>
  TimerHandle revive(TimerHandle spent, F&& callback, bool was_unreferenced) {
    return own().timers_.revive(spent, as(CallbackKind::timer, std::forward<F>(callback)),
                                was_unreferenced);
  }

  /// Runs `callback` in the next poll phase, as if some I/O had just finished.
  template <Callback F>
  void queue_io(F&& callback) {
    own().poll_.io.push(as(CallbackKind::io, std::forward<F>(callback)));
  }

  /// Runs `callback` in the next close phase, which goes newest first.
  template <Callback F>
  void queue_close(F&& callback) {
    own().close_.push(as(CallbackKind::close, std::forward<F>(callback)));
  }

  void next_tick(OwnedNode auto& node) {
    if (!node.queued()) next_tick(node.claim());
  }
  /// Gives no handle: a cleared node would stay in the queue until its batch.
  void set_immediate(OwnedNode auto& node) {
    if (!node.queued()) set_immediate(node.claim());
  }
  void queue_io(OwnedNode auto& node) {
    if (!node.queued()) queue_io(node.claim());
  }

  /// Runs `callback` once a turn, before the prepare hooks. The loop neither sleeps nor ends while
  /// it has an idle hook.
  template <Callback F>
  HookHandle on_idle(F&& callback) {
    return own().hooks_.add_idle(as(CallbackKind::hook, std::forward<F>(callback)));
  }

  /// Runs `callback` once a turn, just before the poll. It does not keep the loop alive.
  template <Callback F>
  HookHandle on_prepare(F&& callback) {
    return own().hooks_.add_prepare(as(CallbackKind::hook, std::forward<F>(callback)));
  }

  void clear(HookHandle handle) noexcept { own().hooks_.remove(handle); }

 protected:
  using Base::as, Base::Base, Base::own;

  // N6
  bool has_ready_work() noexcept {
    Variant& loop = own();
    return loop.check_.immediates.has_referenced() || loop.poll_.io.holds_tasks() ||
           loop.close_.has_waiting() || loop.hooks_.has_idle();
  }
  bool has_future_work() noexcept {
    return own().timers_.has_referenced() || this->core_.reactor.active();
  }

 private:
  friend Base;

  template <Callback F>
  void queue_yield(F&& callback) {
    set_immediate(std::forward<F>(callback));
  }
};

}  // namespace tick::detail
