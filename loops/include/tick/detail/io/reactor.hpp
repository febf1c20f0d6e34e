// Everything that reaches a loop from outside (descriptors, workers, remotes, signals), and
// sleeping until it does. It opens no descriptor and makes no system call until one of those is
// needed.
#pragma once

#include <chrono>
#include <memory>

#include <tick/clock.hpp>
#include <tick/detail/core/thread.hpp>
#include <tick/detail/io/cancellations.hpp>
#include <tick/detail/io/look_pace.hpp>
#include <tick/detail/io/mailbox.hpp>
#include <tick/detail/io/running_mark.hpp>
#include <tick/detail/io/signals.hpp>
#include <tick/detail/io/watches.hpp>
#include <tick/detail/io/work.hpp>
#include <tick/options.hpp>

namespace tick::detail {

class Workers;

class Reactor : Pinned {
 public:
  explicit Reactor(const LoopOptions& options);
  ~Reactor();

  /// Whether anything that keeps the loop alive can still arrive, or anything at all has arrived
  /// and is not yet delivered.
  bool active() const noexcept {
    return rarely(in_use_) &&
           (watches.keep_loop_alive() || has_work() || (mailbox_ && mailbox_->has_remotes()) ||
            watches.has_ready() || has_interrupt());
  }
  bool in_use() const noexcept { return rarely(in_use_); }
  /// Whether the last poll() or wait() may have found something.
  bool may_deliver() const noexcept {
    return rarely(in_use_) &&
           (has_finished() || watches.has_ready() || mailbox_ || has_interrupt());
  }
  bool has_work() const noexcept { return unfinished_work_ != 0; }

  /// Notes what has arrived, without waiting. Returns whether anything has.
  bool poll();
  /// The same, waiting for the first arrival or the deadline on the real clock.
  bool wait(Instant deadline);

  /// Whether poll() or wait() found finished work that finish_next() has not yet handed over.
  bool has_finished() const noexcept { return finished_work_ != 0; }
  void finish_next() noexcept;
  void submit(std::unique_ptr<Work> work);

  /// A signal or a stop request.
  bool has_interrupt() const noexcept {
    return rarely(signals_ && signals_->has_ready()) ||
           rarely(cancellations_ && cancellations_->has_ready());
  }
  void deliver_interrupt();
  SignalHandle on_signal(int number, Task callback);
  void clear(SignalHandle handle) noexcept;
  Cancellations& cancellations();

  /// From this call on, another loop does the waiting between runs.
  int export_descriptor();
  bool is_exported() const noexcept { return rarely(is_exported_); }
  /// While it is exported, these two surround each run.
  void come_back();
  void wait_outside() noexcept;
  /// Whether something has arrived that the exported descriptor may not show.
  bool needs_a_turn() noexcept;

  WatchHandle watch(int fd, Events events, Function<Events> callback);
  Mailbox& open_mailbox();
  Mailbox* mailbox() const noexcept { return mailbox_.get(); }
  bool uses_io_uring();

  void bind_to_this_thread() noexcept;
  bool drop_all() noexcept;

  Watches watches;

 private:
  /// Opens it if need be.
  Poller& poller();
  void open_poller();
  bool has_arrivals() noexcept;
  bool spin_until(Instant limit);
  bool spin_for_posts(Instant now, Instant deadline);
  bool sleep(Instant deadline);

  bool in_use_ = false;
  bool is_exported_ = false;
  std::size_t unfinished_work_ = 0;
  std::size_t finished_work_ = 0;
  std::unique_ptr<Mailbox, Mailbox::LetGo> mailbox_;
  std::unique_ptr<Poller> poller_;
  std::unique_ptr<Workers> workers_;
  std::unique_ptr<Signals> signals_;
  std::unique_ptr<Cancellations> cancellations_;
  LoopOptions options_;
  ThreadId thread_ = this_thread();
  LookPace look_pace_;
  unsigned spins_to_skip_ = 0;
  unsigned spin_backoff_ = 0;
};

}  // namespace tick::detail
