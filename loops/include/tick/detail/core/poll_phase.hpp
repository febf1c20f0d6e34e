// The phase that hands over what came from outside: finished work, ready descriptors, signals and
// stop requests, then posts, each with a checkpoint.
#pragma once

#include <tick/detail/core/observed.hpp>
#include <tick/detail/core/parts.hpp>
#include <tick/detail/io/reactor.hpp>

namespace tick::detail {

template <Choices P>
class PollPhase {
 public:
  static constexpr Phase phase = Phase::poll;

  explicit PollPhase(Reactor& reactor) : reactor_(reactor) {}

  /// Whether anything can still arrive.
  bool is_active() const noexcept { return reactor_.active(); }

  static void begin() noexcept {}
  bool has_batch() const noexcept { return reactor_.may_deliver(); }

  void drain(auto& checkpoint) {
    const auto run = [&](auto code) {
      checkpoint.run_task(observed(checkpoint.microtasks.observer(), CallbackKind::outside, code));
    };
    while (reactor_.has_finished()) run([&] { reactor_.finish_next(); });
    while (reactor_.watches.has_ready()) run([&] { reactor_.watches.deliver_next(); });
    while (reactor_.has_interrupt()) run([&] { reactor_.deliver_interrupt(); });
    if (Mailbox* mailbox = reactor_.mailbox()) mailbox->deliver<typename P::Inbox>(run);
  }

  static void for_each_store(auto /*visit*/) {}
  static void count(Stats& /*stats*/) {}

 private:
  Reactor& reactor_;
};

}  // namespace tick::detail
