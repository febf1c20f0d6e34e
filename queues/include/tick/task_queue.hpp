// What a loop asks of a queue.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace tick {

/// Something that can be stored and later called with `Args`. Move-only types qualify.
template <class F, class... Args>
concept Callback = std::constructible_from<std::decay_t<F>, F> &&
                   std::move_constructible<std::decay_t<F>> && std::invocable < std::decay_t<F>
&, Args... > ;

/// A task that stays its caller's, such as IntrusiveQueue::Node. It waits in one place at a time.
template <class N>
concept OwnedNode = requires(N& node) {
  { node.queued() } -> std::same_as<bool>;
  { node.claim() } -> Callback;
};

namespace detail {
struct MoveOnlyTask {
  MoveOnlyTask(MoveOnlyTask&&) noexcept;
  void operator()();
};
}  // namespace detail

/// A FIFO of callables for one thread. It runs its tasks rather than handing them out, so that
/// they can stay where they were built.
///
/// Re-entry: a task, its constructor and its destructor may push, but not run or drop.
/// Errors: a push that throws changes nothing. A task that throws is destroyed, and the rest stay.
template <class Q>
concept TaskQueue = std::default_initializable<Q> &&
    requires(Q& queue, const Q& view, detail::MoveOnlyTask task, std::size_t limit) {
  queue.push(static_cast<detail::MoveOnlyTask&&>(task));
  // Runs up to `limit` tasks, those pushed meanwhile included, and returns how many ran.
  { queue.run(limit) } -> std::same_as<std::size_t>;
  // Destroys the first task without running it. The queue must not be empty.
  queue.drop_front();
  { view.empty() } -> std::same_as<bool>;
  // For statistics only: may take time in proportion to the answer.
  { view.size() } -> std::same_as<std::size_t>;
  // Memory kept for reuse, which trim() gives back.
  { view.spare_bytes() } -> std::same_as<std::size_t>;
  queue.trim();
};

/// An owner's say in a run, as a loop needs between immediates. admits() is asked once as each
/// task leaves the queue: if not, the task is destroyed without running. goes_on() is asked once it
/// is gone: if not, the run ends.
template <class P>
concept Pace = requires(P& pace) {
  { pace.admits() } -> std::same_as<bool>;
  { pace.goes_on() } -> std::same_as<bool>;
};

/// Optional: a queue that can ask a Pace by itself, and so need not return after every task.
/// An owner that pushes with a pace always does, and always runs with that pace.
template <class Q, class P>
concept PacedQueue = TaskQueue<Q> && Pace<P> &&
    requires(Q& queue, P& pace, detail::MoveOnlyTask task, std::size_t limit) {
  queue.push(static_cast<detail::MoveOnlyTask&&>(task), pace);
  // Takes at least one task and at most `limit`. That many are waiting.
  queue.run(limit, pace);
};

/// Destroys every task, also those that the destructors push. Returns whether there were any.
template <TaskQueue Queue>
bool drop_all(Queue& queue) {
  const bool had_tasks = !queue.empty();
  while (!queue.empty()) queue.drop_front();
  return had_tasks;
}

}  // namespace tick
