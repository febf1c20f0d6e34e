// The system calls behind a loop. Failures are std::system_error.
//
// A fork's child closes these descriptors at once: they are the parent's too, and a daemon may
// close and reuse their numbers before it next touches the loop.
#pragma once

#include <sys/epoll.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include <tick/clock.hpp>
#include <tick/detail/io/fork.hpp>
#include <tick/events.hpp>
#include <tick/handles.hpp>

#include "descriptor.hpp"
#include "readiness_ring.hpp"

namespace tick::detail {

/// Ends a Poller's wait, or its next one, from any thread.
class Signal {
 public:
  /// Loop, before it lets anyone send. Returns the descriptor.
  int open();
  void send() noexcept;

 private:
  Descriptor event_;
  ForkHook fork_hook_{[this] { event_ = {}; }};
};

class Poller : Pinned {
 public:
  struct Ready {
    /// Whether it is for that watch, and not for an earlier one on the same descriptor number.
    bool is_for(WatchHandle watch) const { return tag == static_cast<std::uint32_t>(watch.id); }

    int fd;
    std::uint32_t tag;
    Events events;
  };

  explicit Poller(bool try_io_uring) : try_io_uring_(try_io_uring) {}

  /// It starts closed, and is so again after a fork. It opens with nothing watched.
  bool is_open() const noexcept { return epoll_.is_open(); }
  void open();
  void close() noexcept;

  /// Returns false for a file that epoll does not take because it is always ready.
  bool add(WatchHandle watch, Events events);
  /// These three return false if the descriptor was closed since it was added.
  bool contains(WatchHandle watch) noexcept;
  bool modify(WatchHandle watch, Events events) noexcept;
  bool remove(WatchHandle watch) noexcept;

  /// True only if it is open and nothing is ready. Makes no system call.
  bool is_silent() const noexcept { return ring_.is_silent(); }
  /// What is ready now. Valid until the next call.
  std::span<const Ready> poll();
  /// The same after sleeping until something is, the deadline or a signal. May return early.
  std::span<const Ready> wait(Instant deadline);

  /// While open. A descriptor that is readable when this poller is, even after it has started
  /// afresh.
  int exported();

  const std::shared_ptr<Signal>& signal() const noexcept { return signal_; }
  bool uses_io_uring() noexcept { return try_io_uring_ && ring_.acquire(); }

 private:
  static constexpr std::size_t batch_size = 1024;

  std::span<const Ready> collect(int timeout_ms);

  Descriptor exported_;
  Descriptor epoll_;
  ReadinessRing ring_;
  Descriptor timer_;
  std::shared_ptr<Signal> signal_ = std::make_shared<Signal>();
  Instant timer_deadline_ = never;
  bool try_io_uring_;
  unsigned empty_polls_ = 0;
  std::array<epoll_event, batch_size> events_;
  std::array<Ready, batch_size> ready_;

  ForkHook fork_hook_{[this] {
    ring_.abandon();
    exported_ = {};
    close();
  }};
};

}  // namespace tick::detail
