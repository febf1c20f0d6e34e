// The phases of a turn, and how to be told of them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tick/promise_types.hpp>

namespace tick {

/// `main` is the time outside any turn. The last three belong to BrowserLoop.
enum class Phase : std::uint8_t { main, timers, hooks, poll, check, close, task, render, idle };

constexpr std::string_view to_string(Phase phase) {
  constexpr std::string_view names[]{"main",  "timers", "hooks",  "poll", "check",
                                     "close", "task",   "render", "idle"};
  return names[static_cast<std::size_t>(phase)];
}

/// Is told of each turn, phase and promise job before it runs.
template <class O>
concept LoopObserver = std::default_initializable<O> &&
    requires(O& observer, Phase phase, PromiseId job) {
  observer.on_turn();
  observer.on_phase(phase);
  observer.on_job(job);
};

/// `outside` is a descriptor's callback, a post or the end of offloaded work.
enum class CallbackKind : std::uint8_t {
  tick,
  microtask,
  job,
  immediate,
  timer,
  io,
  close,
  hook,
  outside,
  task,
  frame,
  idle,
  mutation
};

/// Optional: an observer that is also told before and after each callback, even one that throws.
template <class O>
concept CallbackObserver = requires(O& observer, CallbackKind kind) {
  observer.before_callback(kind);
  observer.after_callback();
};

struct NoObserver {
  void on_turn() {}
  void on_phase(Phase /*phase*/) {}
  void on_job(PromiseId /*job*/) {}
};

}  // namespace tick
