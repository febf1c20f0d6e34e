// The part of every loop that depends on no template argument: its handlers and where it stands.
#pragma once

#include <chrono>
#include <concepts>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <tick/coroutine.hpp>
#include <tick/detail/io/reactor.hpp>
#include <tick/detail/timer_lists.hpp>
#include <tick/options.hpp>
#include <tick/promise_factory.hpp>

namespace tick::detail {

/// Passed as a deadline: do not sleep at all.
inline constexpr Instant no_wait = Instant::min();

class LoopState : public PromiseFactory {
 public:
  /// With a handler, the loop goes on after a throw as its runtime would. Without one, the
  /// exception leaves run(), and so does one that the handler throws.
  void on_uncaught_exception(Function<std::exception_ptr> handler);

  /// Without this handler, a rejection that nobody handles is an uncaught exception.
  void on_unhandled_rejection(Function<std::exception_ptr> handler);

  /// Calls `hook` each time a checkpoint has gone on for another `threshold` of real time. The hook
  /// may call stop() or throw, which ends run() at once; the next run() goes on in the same order.
  void on_stall(std::chrono::nanoseconds threshold, Function<const Stats&> hook);

  /// Makes run() return after the current turn. Pending work is kept.
  void stop() noexcept {
    check_thread();
    stopping_ = true;
  }

  /// Calls `callback` in the poll phase for as long as the descriptor is ready for any of `events`.
  /// The descriptor stays the caller's, who must clear the watch before closing it.
  template <Callback<Events> F>
  WatchHandle watch(int fd, Events events, F&& callback) {
    check_thread();
    return reactor_.watch(fd, events, std::forward<F>(callback));
  }

  /// A watch for readable() and writable() only.
  WatchHandle watch(int fd) {
    check_thread();
    return reactor_.watch(fd, Events::none, {});
  }

  void modify(WatchHandle handle, Events events) {
    check_thread();
    reactor_.watches.modify(handle, events);
  }

  /// Rejects whoever awaits the watch with std::errc::operation_canceled.
  void clear(WatchHandle handle) noexcept {
    check_thread();
    reactor_.watches.remove(handle);
  }

  Promise<void> readable(WatchHandle handle) { return when_ready(handle, Events::read); }
  Promise<void> writable(WatchHandle handle) { return when_ready(handle, Events::write); }

  /// Runs `work` on a worker thread, and settles the promise in a poll phase.
  template <Callback F>
  PromiseFrom<typename WorkOf<std::decay_t<F>>::Result, F> offload(F&& work) {
    check_thread();
    auto job = std::make_unique<WorkOf<std::decay_t<F>>>(core(), std::forward<F>(work));
    auto promise = job->resolver.promise();
    reactor_.submit(std::move(job));
    return promise;
  }

  /// Rejects with std::system_error.
  Promise<std::string> read_file(std::string path);

  Phase phase() const noexcept { return phase_; }

  /// "io_uring" or "epoll": how the loop learns that no descriptor is ready.
  std::string_view poll_backend() { return reactor_.uses_io_uring() ? "io_uring" : "epoll"; }

  /// Hands a loop that is not running to the calling thread. run() does so too.
  void bind_to_this_thread() noexcept { reactor_.bind_to_this_thread(); }

 protected:
  /// Unwinds from a stall hook that called stop().
  struct Stopped {};

  /// Times one checkpoint for the stall hook.
  struct StallTimer {
    Instant began{};
    Instant next_report{};
  };

  explicit LoopState(const LoopOptions& options);
  ~LoopState();

  void check_thread() const noexcept {
#ifndef NDEBUG
    reactor_.require_own_thread();
#endif
  }

  void begin_run() {
    if (running_) [[unlikely]] {
      refuse_nested_run();
    }
    bind_to_this_thread();
    running_ = true;
  }

  /// Inside a catch block: hands the exception to the handler, or throws it on.
  void hand_to_uncaught_handler();
  /// Calls the rejection handler, or throws the error.
  void hand_to_rejection_handler(const std::exception_ptr& error);

  bool watches_for_stalls() const noexcept { return stall_hook_ != nullptr; }
  bool is_stalled(StallTimer& timer) const noexcept;
  void report_stall(const StallTimer& timer, Stats stats);

  /// Destroys whatever this class holds for the user. Returns whether there was anything.
  bool drop_held() noexcept;

  TimerLists timers_;
  Reactor reactor_;
  Instant wake_ = never;  // No timer needs looking at before this.
  std::chrono::nanoseconds timer_lateness_{0};
  Phase phase_ = Phase::main;
  bool running_ = false;
  bool stopping_ = false;

 private:
  [[noreturn]] void refuse_nested_run() const;

  Promise<void> when_ready(WatchHandle handle, Events direction) {
    check_thread();
    return reactor_.watches.when_ready(core(), handle, direction);
  }

  // Shared, so that a handler may replace itself while it runs.
  std::shared_ptr<Function<std::exception_ptr>> uncaught_handler_;
  std::shared_ptr<Function<std::exception_ptr>> rejection_handler_;
  std::shared_ptr<Function<const Stats&>> stall_hook_;
  std::chrono::nanoseconds stall_threshold_{0};
};

}  // namespace tick::detail
