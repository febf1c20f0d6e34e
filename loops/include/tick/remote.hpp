// The only way into a loop from another thread.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <tick/detail/io/mailbox.hpp>
#include <tick/detail/io/running_mark.hpp>
#include <tick/function.hpp>
#include <tick/lane_inbox.hpp>

namespace tick {

/// Posts tasks to a loop's poll phase, in order, and keeps the loop running while it lives.
/// A copy is a new remote with the same capacity: there is no order between the two.
///
/// Threads: any, even at once; but producers are fastest with a copy each.
/// A task's noexcept constructor runs while its remote is locked, and must not post through it.
/// Errors: posting returns false once the loop is gone. A task that was accepted but not yet run
/// by then is destroyed with the loop.
template <TaskInbox Inbox>
class BasicRemote {
 public:
  BasicRemote() = default;
  BasicRemote(std::shared_ptr<detail::Mailbox> mailbox, std::size_t capacity)
      : mailbox_(std::move(mailbox)), lane_(std::make_shared<detail::LaneOf<Inbox>>(capacity)) {
    mailbox_->join(lane_);
  }
  BasicRemote(const BasicRemote& other) {
    if (other.lane_) *this = BasicRemote(other.mailbox_, other.lane_->capacity);
  }
  BasicRemote(BasicRemote&&) noexcept = default;
  BasicRemote& operator=(BasicRemote other) noexcept {
    mailbox_.swap(other.mailbox_);
    lane_.swap(other.lane_);
    return *this;
  }
  ~BasicRemote() {
    if (lane_) mailbox_->drop(*lane_);
  }

  /// Waits while the remote is at its capacity. The loop's own thread cannot wait for itself, and
  /// goes over the capacity instead.
  template <Callback F>
  [[gnu::always_inline]] bool post(F&& task) const {
    return send<true>(std::forward<F>(task));
  }

  /// Returns false, and leaves a task that is cheap to move untouched, if there is no room.
  template <Callback F>
  [[gnu::always_inline]] bool try_post(F&& task) const {
    return send<false>(std::forward<F>(task));
  }

  /// Whether the loop still exists, which tells a refusal from a failure.
  bool connected() const noexcept {
    return lane_ && mailbox_->sleeper.observe() != detail::Sleeper::closed;
  }

 private:
  template <bool Wait, Callback F>
  [[gnu::always_inline]] bool send(F&& task) const {
    if constexpr (std::is_nothrow_constructible_v<std::decay_t<F>, F>) {
      return lane_ && send_through_gate<Wait>(std::forward<F>(task));
    } else {
      // Such a constructor is user code that might post, so it runs outside the gate.
      return lane_ && send_through_gate<Wait>(Task(std::forward<F>(task)));
    }
  }

  template <bool Wait, Callback F>
  [[gnu::always_inline]] bool send_through_gate(F&& task) const {
    auto& lane = *lane_;
    auto& mailbox = *mailbox_;
    std::uint64_t word = lane.gate.enter();
    detail::Sleeper::State loop = mailbox.sleeper.observe();
    while (loop == detail::Sleeper::closed || (lane.capacity != unbounded && lane.is_full(word))) {
      const bool closed = loop == detail::Sleeper::closed;
      if (Wait && !closed &&
          (mailbox.loop_thread == detail::this_thread() ||
           detail::RunningMark::is_on_this_thread()))
        break;
      lane.gate.leave(word);
      if (!Wait || closed) return false;
      lane.wait_for_room(word);
      word = lane.gate.enter();
      loop = mailbox.sleeper.observe();
    }
    {
      const detail::AtExit leave([&] { lane.gate.leave(word); });
      lane.inbox.push(std::forward<F>(task));
      word += detail::Gate::one_post;
    }
    if (loop == detail::Sleeper::asleep) [[unlikely]] {
      mailbox.wake_loop();
    }
    return true;
  }

  std::shared_ptr<detail::Mailbox> mailbox_;
  std::shared_ptr<detail::LaneOf<Inbox>> lane_;
};

using Remote = BasicRemote<LaneInbox>;

}  // namespace tick
