// The system calls behind a loop. Failures are std::system_error.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <tick/clock.hpp>
#include <tick/options.hpp>

namespace tick::detail {

class Descriptor : Pinned {
 public:
  /// Takes what a system call returned. Making `action` must not throw, or that would leak.
  Descriptor(int result, std::string_view action);
  ~Descriptor();
  int get() const noexcept { return fd_; }

 private:
  int fd_;
};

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

void close_descriptor(int fd) noexcept;
std::string read_whole_file(const std::string& path);

}  // namespace tick::detail
