// The only way into a loop from another thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include <tick/detail/io/mailbox.hpp>
#include <tick/detail/io/running_mark.hpp>
#include <tick/lane_inbox.hpp>

namespace tick {

/// Posts tasks to a loop's poll phase, in order, and keeps the loop running while it lives.
/// A copy shares the capacity of its original, but there is no order between the two.
///
/// Threads: any, even at once; but producers are fastest with a copy each.
/// Errors: posting returns false once the loop is gone. A task that is refused is left untouched.
/// One that was accepted but not yet run is destroyed with the loop.
template <TaskInbox Inbox>
class BasicRemote {
 public:
  BasicRemote() = default;
  BasicRemote(detail::Mailbox& mailbox, std::size_t capacity)
      : BasicRemote(mailbox, mailbox.join<Inbox>(capacity)) {}
  BasicRemote(const BasicRemote& other) {
    if (other.lane_) *this = BasicRemote(*other.mailbox_, other.mailbox_->copy(*other.lane_));
  }
  BasicRemote(BasicRemote&& other) noexcept {
    swap(other);
    if (lane_ && !lane_->keeps_loop_running) mailbox_->keep_running_for(*lane_);
  }
  BasicRemote& operator=(BasicRemote other) noexcept {
    swap(other);
    return *this;
  }
  ~BasicRemote() {
    if (lane_) mailbox_->drop(*lane_);
  }

  /// Waits while the remote is at its capacity. The loop's own thread, and any that is running a
  /// loop, must not wait and goes over the capacity instead.
  template <Callback F>
  [[gnu::always_inline]] bool post(F&& task) const {
    return send(std::forward<F>(task), true);
  }

  /// The same, but a wait ends, with false, once a stop is requested.
  template <Callback F>
  bool post(const std::stop_token& stop, F&& task) const {
    return send(std::forward<F>(task), stop);
  }

  /// Returns false if there is no room.
  template <Callback F>
  [[gnu::always_inline]] bool try_post(F&& task) const {
    return send(std::forward<F>(task), false);
  }

  /// Whether the loop still exists, which tells a refusal from a failure.
  bool connected() const noexcept {
    return lane_ && mailbox_->sleeper.observe() != detail::Sleeper::closed;
  }

 private:
  using Gate = detail::Gate;

  BasicRemote(detail::Mailbox& mailbox, detail::Lane& lane)
      : mailbox_(&mailbox), lane_(&lane), bounded_family_(lane.bounded_family) {}

  void swap(BasicRemote& other) noexcept {
    std::swap(mailbox_, other.mailbox_);
    std::swap(lane_, other.lane_);
    std::swap(bounded_family_, other.bounded_family_);
  }

  /// `may_wait` is a bool, or the token that ends the wait.
  template <Callback F>
  [[gnu::always_inline]] bool send(F&& task, const auto& may_wait) const {
    if (detail::rarely(lane_ == nullptr)) return false;
    detail::Family* const family = bounded_family_;
    if (detail::rarely(family != nullptr) && !mailbox_->claim_room(*family, may_wait)) return false;
    // A constructor that posts must not wait for the room that its own task holds.
    std::optional<detail::RunningMark> never_wait;
    if (!detail::InertTask<F> && family != nullptr) never_wait.emplace();
    try {
      return send_in_claimed_room(std::forward<F>(task));
    } catch (...) {
      if (family != nullptr) mailbox_->release_room(*family, 1);
      throw;
    }
  }

  /// A constructor that may throw may also take long, so it runs outside the gate. Its task counts
  /// as accepted from then on, even if the loop closes meanwhile.
  template <Callback F>
  [[gnu::always_inline]] bool send_in_claimed_room(F&& task) const {
    using Closure = std::decay_t<F>;
    if constexpr (std::is_nothrow_constructible_v<Closure, F>) {
      return send_through_gate(std::forward<F>(task));
    } else {
      if (!connected()) return false;
      if constexpr (std::is_nothrow_move_constructible_v<Closure>) {
        send_through_gate(Closure(std::forward<F>(task)));
      } else {
        send_through_gate(detail::box(std::forward<F>(task)));
      }
      return true;
    }
  }

  template <Callback F>
  [[gnu::always_inline]] bool send_through_gate(F&& task) const {
    detail::Lane& lane = *lane_;
    detail::Mailbox& mailbox = *mailbox_;
    std::uint64_t word = 0;
    const std::uint64_t thread = detail::gate_name();
    if (detail::rarely(!lane.gate.try_enter(thread, word))) word = enter_slowly(lane, mailbox);
    const detail::Sleeper::State loop = mailbox.sleeper.observe();
    const detail::AtExit leave([&]() __attribute__((always_inline)) {
      if (detail::rarely(word & Gate::busy)) {
        lane.nested_posts += word - Gate::busy;
        return;
      }
      if constexpr (!detail::InertTask<F>) {
        lane.constructing.store({}, std::memory_order_relaxed);
        word += std::exchange(lane.nested_posts, 0);
      }
      lane.gate.leave(thread, word);
      if (detail::rarely(loop == detail::Sleeper::asleep)) mailbox.wake_loop();
    });
    if (detail::rarely(loop == detail::Sleeper::closed)) return false;
    if constexpr (!detail::InertTask<F>) {
      lane.constructing.store(detail::this_thread(), std::memory_order_relaxed);
    }
    detail::InboxKind<Inbox>::in(*lane.inbox).push(std::forward<F>(task));
    word += Gate::one_post;
    if ((word & (Gate::leased | Gate::busy)) == 0 && detail::rarely(lane.count_post(loop))) {
      word += lease(lane, mailbox);
    }
    return true;
  }

  /// A bounded remote would gain little. The loop's own thread gets none either, so that a process
  /// of one thread stays so.
  [[gnu::noinline]] static std::uint64_t lease(detail::Lane& lane, const detail::Mailbox& mailbox) {
    return lane.bounded_family == nullptr && mailbox.loop_thread != detail::this_thread()
               ? lane.gate.lease(detail::gate_name())
               : 0;
  }

  /// Returns `Gate::busy` to a task's constructor, whose thread is inside already. The outer post
  /// then counts its posts in.
  [[gnu::noinline]] static std::uint64_t enter_slowly(detail::Lane& lane,
                                                      detail::Mailbox& mailbox) {
    if (lane.constructing.load(std::memory_order_relaxed) == detail::this_thread()) {
      return Gate::busy;
    }
    const std::uint64_t word = lane.gate.enter();
    try {
      if ((word & Gate::parked) != 0) mailbox.list(lane);
    } catch (...) {
      lane.gate.leave(detail::gate_name(), word);
      throw;
    }
    return word & ~Gate::parked;
  }

  detail::Mailbox* mailbox_ = nullptr;
  detail::Lane* lane_ = nullptr;
  detail::Family* bounded_family_ = nullptr;  // The lane's copy is on a line that the loop writes.
};

using Remote = BasicRemote<LaneInbox>;

}  // namespace tick
