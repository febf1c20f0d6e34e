// Lets the tasks of a queue call one another, which gives every closure type a branch prediction
// of its own. A compiler need not turn those calls into jumps, and a task's locals may lie in its
// link's frame. So each link looks at the stack pointer, and returns rather than pile up.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <tick/detail/support.hpp>
#include <tick/task_queue.hpp>

namespace tick::detail {

/// The pace of a queue that has none.
struct FullSpeed {
  static constexpr bool admits() { return true; }
  static constexpr bool goes_on() { return true; }
};

class Chain {
 public:
  /// Starts chains until `limit` tasks have run or the queue is empty. `start` gets how many tasks
  /// it may run, and returns how many of those it did not.
  template <std::invocable<std::ptrdiff_t> Start>
  [[gnu::always_inline]] std::size_t run(const auto& queue, std::size_t limit, Start start) {
    const auto most = static_cast<std::ptrdiff_t>(std::min<std::size_t>(limit, PTRDIFF_MAX));
    if (most == 1 && usually(!queue.empty())) {
      stack_floor_ = UINTPTR_MAX;  // So that the first link is the last.
      return static_cast<std::size_t>(1 - start(1));
    }
    mark_stack();
    std::ptrdiff_t left = most;
    while (left != 0 && !queue.empty()) left = start(left);
    return static_cast<std::size_t>(most - left);
  }

  /// Before one chain whose links were pushed with this pace.
  template <Pace P>
  [[gnu::always_inline]] void begin(P& pace) noexcept {
    pace_ = &pace;
    mark_stack();
  }

  template <Pace P>
  [[gnu::always_inline]] bool admits() const {
    return std::same_as<P, FullSpeed> || usually(static_cast<P*>(pace_)->admits());
  }

  /// After a task. A paced run is never asked for more tasks than are waiting.
  template <Pace P>
  [[gnu::always_inline]] bool goes_on(bool is_empty) const {
    if (rarely(stack_pointer() <= stack_floor_)) return false;
    return usually(std::same_as<P, FullSpeed> ? !is_empty : static_cast<P*>(pace_)->goes_on());
  }

 private:
  /// What a chain may hold of the stack beneath the task that is running.
  static constexpr std::uintptr_t stack_allowance = 2048;

  /// 0, which ends every chain, where it cannot be read.
  [[gnu::always_inline]] static std::uintptr_t stack_pointer() noexcept {
    std::uintptr_t pointer = 0;
#if defined(__x86_64__)
    asm volatile("mov %%rsp, %0" : "=r"(pointer));
#elif defined(__aarch64__)
    asm volatile("mov %0, sp" : "=r"(pointer));
#endif
    return pointer;
  }

  [[gnu::always_inline]] void mark_stack() noexcept {
    stack_floor_ = stack_pointer() - stack_allowance;
  }

  std::uintptr_t stack_floor_ = 0;
  void* pace_ = nullptr;
};

}  // namespace tick::detail
