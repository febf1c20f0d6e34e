// Handles are plain values. Ids are not reused, and each loop counts from a place of its own, so a
// stale handle, an empty one or that of another loop names nothing.
#pragma once

#include <cstdint>

namespace tick {

struct TimerHandle {
  std::uint64_t id = 0;
  std::uint32_t slot = 0;
  std::uint32_t delay = 0;  // Carried here to keep pending timers small.
  bool operator==(const TimerHandle&) const = default;
};

struct WatchHandle {
  std::uint64_t id = 0;
  int fd = -1;
  bool operator==(const WatchHandle&) const = default;
};

namespace detail {

enum class HandleKind { immediate, frame, hook, mutation, signal };

template <HandleKind>
struct Handle {
  std::uint64_t id = 0;
  bool operator==(const Handle&) const = default;
};

/// Where a new sequence of ids starts: far from where any other does.
std::uint64_t first_id() noexcept;

}  // namespace detail

using ImmediateHandle = detail::Handle<detail::HandleKind::immediate>;
using FrameHandle = detail::Handle<detail::HandleKind::frame>;
using HookHandle = detail::Handle<detail::HandleKind::hook>;
using SignalHandle = detail::Handle<detail::HandleKind::signal>;
using MutationHandle = detail::Handle<detail::HandleKind::mutation>;

struct IdleHandle {
  std::uint64_t id = 0;
  TimerHandle timeout;
  bool operator==(const IdleHandle&) const = default;
};

}  // namespace tick
