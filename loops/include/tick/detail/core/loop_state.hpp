// The calls of every loop that depend on no template argument: handlers, descriptors and workers.
#pragma once

#include <chrono>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <tick/coroutine.hpp>
#include <tick/detail/core/core.hpp>
#include <tick/events.hpp>
#include <tick/promise_factory.hpp>

namespace tick::detail {

class LoopState : public PromiseFactory {
 public:
  /// With a handler, the loop goes on after a throw as its runtime would. Without one, the
  /// exception leaves run(), and so does one that the handler throws.
  void on_uncaught_exception(Function<std::exception_ptr> handler);

  /// Without this handler, a rejection that nobody handles is an uncaught exception.
  void on_unhandled_rejection(Function<std::exception_ptr> handler);

  /// Calls `hook` each time a checkpoint has gone on for another `threshold` of real time. The hook
  /// may call stop() or throw, which ends run() at once; the next run() goes on in the same order.
  void on_stall(std::chrono::nanoseconds threshold, Function<const Stats&> hook) {
    core().stalls.set_hook(threshold, std::move(hook));
  }

  /// Makes run() return after the current turn. Pending work is kept.
  void stop() noexcept { core().runner.stop(); }

  /// Calls `callback` in the poll phase for as long as the descriptor is ready for any of `events`.
  /// The descriptor stays the caller's.
  template <Callback<Events> F>
  WatchHandle watch(int fd, Events events, F&& callback) {
    return core().reactor.watch(fd, events, std::forward<F>(callback));
  }

  /// A watch for readable() and writable() only.
  WatchHandle watch(int fd) { return core().reactor.watch(fd, Events::none, {}); }

  void modify(WatchHandle handle, Events events) { core().reactor.watches.modify(handle, events); }

  /// Rejects whoever awaits the watch with std::errc::operation_canceled.
  void clear(WatchHandle handle) noexcept { core().reactor.watches.remove(handle); }

  /// A watch that is not referenced gets its events, but does not keep the loop alive.
  void ref(WatchHandle handle) noexcept { core().reactor.watches.set_referenced(handle, true); }
  void unref(WatchHandle handle) noexcept { core().reactor.watches.set_referenced(handle, false); }
  bool has_ref(WatchHandle handle) noexcept { return core().reactor.watches.is_referenced(handle); }

  /// Calls `callback` in a poll phase after the process has got the signal, once for any number
  /// that came together. It does not keep the loop alive. When the last callback for a signal is
  /// cleared, its earlier disposition is back. Throws std::system_error for one that cannot be
  /// handled.
  template <Callback F>
  SignalHandle on_signal(int number, F&& callback) {
    return core().reactor.on_signal(number, std::forward<F>(callback));
  }
  void clear(SignalHandle handle) noexcept { core().reactor.clear(handle); }

  /// Readable while something from outside waits for the loop, so that another loop can wait for it
  /// and next_deadline(), and call run_for(0ms). It stays the loop's.
  int poll_descriptor() { return core().reactor.export_descriptor(); }

  Promise<void> readable(WatchHandle handle) { return when_ready(handle, Events::read); }
  Promise<void> writable(WatchHandle handle) { return when_ready(handle, Events::write); }

  /// Runs `work` on a worker thread, and settles the promise in a poll phase.
  template <Callback F>
  PromiseFrom<typename WorkOf<std::decay_t<F>>::Result, F> offload(F&& work,
                                                                   TICK_CO_AWAIT_TRAP(F)) {
    auto job = std::make_unique<WorkOf<std::decay_t<F>>>(promises(), std::forward<F>(work));
    auto promise = job->resolver.promise();
    core().reactor.submit(std::move(job));
    return promise;
  }

  /// Rejects with std::system_error.
  Promise<std::string> read_file(std::string path);

  Phase phase() const noexcept { return core_.runner.phase(); }

  /// "io_uring" or "epoll": how the loop learns that no descriptor is ready.
  std::string_view poll_backend() { return core().reactor.uses_io_uring() ? "io_uring" : "epoll"; }

  /// Hands a loop that is not running to the calling thread. run() does so too.
  void bind_to_this_thread() noexcept {
    if (usually(core_.promises.thread == this_thread())) return;
    core_.promises.thread = this_thread();
    core_.reactor.bind_to_this_thread();
  }

 protected:
  explicit LoopState(const LoopOptions& options);
  ~LoopState();

  void check_thread() const noexcept { core_.promises.check_thread(); }
  Core& core() noexcept {
    check_thread();
    return core_;
  }

  Core core_;

 private:
  Promise<void> when_ready(WatchHandle handle, Events direction) {
    return core_.reactor.watches.when_ready(promises(), handle, direction);
  }
};

}  // namespace tick::detail
