// What a loop asks of an inbox.
#pragma once

#include <concepts>
#include <cstddef>
#include <limits>

#include <tick/task_queue.hpp>

namespace tick {

/// The capacity of a remote that never pushes back.
inline constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

/// Carries one Remote's tasks to its loop, in order. One thread pushes while the loop takes.
/// The loop keeps the count, and takes only tasks whose push has returned. It calls trim() only
/// while nobody pushes. A push that throws changes nothing.
template <class I>
concept TaskInbox = std::default_initializable<I> &&
    requires(I& inbox, const I& view, detail::MoveOnlyTask task) {
  inbox.push(static_cast<detail::MoveOnlyTask&&>(task));
  inbox.run_front();
  inbox.drop_front();
  { view.spare_bytes() } -> std::same_as<std::size_t>;
  inbox.trim();
};

}  // namespace tick
