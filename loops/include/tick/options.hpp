// The plain types that configure a loop and report on it.
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tick/detail/promise_core.hpp>

namespace tick {

struct LoopOptions {
  /// Use io_uring, where allowed, to learn without a system call that no descriptor is ready.
  bool io_uring = true;
  /// Stay awake this long before a timer is due and after the last work. Costs CPU, cuts latency.
  std::chrono::nanoseconds spin{0};
  /// The most threads that offload() starts.
  unsigned worker_threads = 4;
};

/// What a descriptor is ready for. An error or a hang-up counts as ready for whatever is watched.
enum class Events : std::uint8_t { none = 0, read = 1, write = 2, read_write = 3 };

constexpr Events operator|(Events one, Events other) {
  return static_cast<Events>(static_cast<int>(one) | static_cast<int>(other));
}
constexpr Events operator&(Events one, Events other) {
  return static_cast<Events>(static_cast<int>(one) & static_cast<int>(other));
}
constexpr bool has(Events events, Events wanted) { return (events & wanted) != Events::none; }

/// `main` is the time outside any turn. The last three belong to BrowserLoop.
enum class Phase : std::uint8_t { main, timers, hooks, poll, check, close, task, render, idle };

constexpr std::string_view to_string(Phase phase) {
  constexpr std::string_view names[]{"main",  "timers", "hooks",  "poll", "check",
                                     "close", "task",   "render", "idle"};
  return names[static_cast<std::size_t>(phase)];
}

struct Stats {
  std::uint64_t turns = 0;
  std::size_t ticks = 0;
  std::size_t microtasks = 0;  // Promise jobs included.
  std::size_t tasks = 0;       // Immediates, messages and the like.
  std::size_t timers = 0;
  /// How overdue the loop is for its next timer or, if it is not, how late it was for the last.
  std::chrono::nanoseconds loop_delay{0};
  /// In a stall hook: how long the checkpoint has been running.
  std::chrono::nanoseconds stalled_for{0};
};

/// Is told of each turn, phase and promise job before it runs.
template <class O>
concept LoopObserver = std::default_initializable<O> &&
    requires(O& observer, Phase phase, PromiseId job) {
  observer.on_turn();
  observer.on_phase(phase);
  observer.on_job(job);
};

struct NoObserver {
  void on_turn() {}
  void on_phase(Phase /*phase*/) {}
  void on_job(PromiseId /*job*/) {}
};

}  // namespace tick
