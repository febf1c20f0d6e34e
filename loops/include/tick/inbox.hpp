// What a loop asks of an inbox.
#pragma once

#include <concepts>
#include <cstddef>
#include <limits>
#include <memory>

#include <tick/task_queue.hpp>

namespace tick {

/// The capacity of a remote that never pushes back.
inline constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

/// An inbox whose producers all go through one structure. The loop makes one `I::Shared`, which
/// outlives the inboxes that it is given to.
template <class I>
concept ManyProducerInbox = std::default_initializable<typename I::Shared> &&
    std::constructible_from<I, typename I::Shared&>;

/// Carries one Remote's tasks to its loop, in order. One thread pushes while the loop takes.
/// The loop keeps the count, and takes only tasks whose push has returned. It calls trim() only
/// while nobody pushes.
///
/// Re-entry: a task's constructor may push. Errors: a push that throws changes nothing.
template <class I>
concept TaskInbox = (std::default_initializable<I> ||
                     ManyProducerInbox<I>)&&requires(I& inbox, const I& view,
                                                     detail::MoveOnlyTask task) {
  inbox.push(static_cast<detail::MoveOnlyTask&&>(task));
  inbox.run_front();
  inbox.drop_front();
  { view.spare_bytes() } -> std::same_as<std::size_t>;
  inbox.trim();
};

namespace detail {

/// A task on the heap, so that moving it runs no user code.
template <std::invocable F>
struct BoxedTask {
  void operator()() { static_cast<void>((*task)()); }
  std::unique_ptr<F> task;
};

template <Callback F>
BoxedTask<std::decay_t<F>> box(F&& task) {
  return {std::make_unique<std::decay_t<F>>(std::forward<F>(task))};
}

template <class F>
inline constexpr bool is_boxed = false;
template <class F>
inline constexpr bool is_boxed<BoxedTask<F>> = true;

/// Whether storing an `F`, and moving it about afterwards, runs no user code.
template <class F>
concept InertTask = is_boxed<F> ||(std::is_trivially_copyable_v<std::decay_t<F>>&&
                                       std::is_trivially_constructible_v<std::decay_t<F>, F>);

}  // namespace detail
}  // namespace tick
