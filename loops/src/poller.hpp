// The system calls behind a loop. Failures are std::system_error.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <tick/clock.hpp>
#include <tick/detail/support.hpp>
#include <tick/events.hpp>

#include "descriptor.hpp"

namespace tick::detail {

/// Ends a Poller's wait, or its next one, from any thread.
class Signal {
 public:
  Signal();
  void send() noexcept;
  int fd() const noexcept { return event_.get(); }

 private:
  Descriptor event_;
};

class Poller : Pinned {
 public:
  struct Ready {
    int fd;
    Events events;
  };

  explicit Poller(bool try_io_uring);
  ~Poller();

  void add(int fd, Events events);
  void modify(int fd, Events events);
  void remove(int fd) noexcept;

  /// What is ready now. Valid until the next call.
  std::span<const Ready> poll();
  /// The same after sleeping until something is, the deadline or a signal. May return early.
  std::span<const Ready> wait(Instant deadline);

  const std::shared_ptr<Signal>& signal();
  bool uses_io_uring();

 private:
  struct Parts;
  std::span<const Ready> collect(int timeout_ms);

  std::unique_ptr<Parts> parts_;
};

}  // namespace tick::detail
