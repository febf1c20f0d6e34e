// A queue whose owner has a say before and after every task, as a loop must between immediates.
// Any TaskQueue can be run one task at a time for that. Those whose tasks call one another have a
// specialisation that keeps doing so, and with it a branch prediction for every closure type.
#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include <tick/task_queue.hpp>

namespace tick::detail {

/// admits() is asked once as each task leaves the queue: if not, it is destroyed without running.
/// goes_on() is asked once the task is gone: if not, run_some() returns.
template <class P>
concept Pace = requires(P& pace) {
  { pace.admits() } -> std::same_as<bool>;
  { pace.goes_on() } -> std::same_as<bool>;
};

struct FullSpeed {
  static constexpr bool admits() { return true; }
  static constexpr bool goes_on() { return true; }
};

/// How many tasks may call one another before returning to their caller. It bounds the stack where
/// the compiler does not turn those calls into jumps.
inline constexpr std::size_t longest_chain = 128;

template <TaskQueue Queue, Pace P>
class PacedQueue {
 public:
  explicit PacedQueue(P pace) : pace_(pace) {}

  /// Whether such a task takes its place before its constructor runs, which may push others.
  template <Callback F>
  static constexpr bool is_placed_first = false;

  template <Callback F>
  [[gnu::always_inline]] void push(F&& task) {
    queue_.push(std::forward<F>(task));
  }
  void drop_front() { queue_.drop_front(); }
  std::size_t spare_bytes() const noexcept { return queue_.spare_bytes(); }
  void trim() { queue_.trim(); }

  /// Takes at least one task and at most `limit`. That many must be waiting.
  [[gnu::always_inline]] void run_some(std::size_t limit) {
    do {
      if (pace_.admits()) {
        queue_.run(1);
      } else {
        queue_.drop_front();
      }
    } while (--limit != 0 && pace_.goes_on());
  }

 private:
  P pace_;
  Queue queue_;
};

}  // namespace tick::detail
