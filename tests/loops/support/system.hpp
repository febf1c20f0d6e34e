// What the tests need from Linux.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace tick::testing {

/// Sanitizers make everything several times slower, and reserve terabytes of address space.
inline constexpr bool sanitized = TICK_SANITIZED;

/// A connected pair of non-blocking sockets.
class SocketPair {
 public:
  SocketPair();
  SocketPair(const SocketPair&) = delete;
  ~SocketPair();

  /// From the far end to the near one.
  void send(const std::string& text) const;
  std::string receive() const;
  /// Writes to the near end until it would block.
  void fill() const;
  void hang_up();

  int near = -1;  // Set to -1 if something else closes it.
  int far = -1;
};

std::chrono::nanoseconds thread_cpu_time();
std::size_t resident_bytes();
std::size_t open_descriptors();

// These cannot be undone, so they are for a child process.
void refuse_io_uring();
/// For this thread, and those that it starts.
void refuse_membarrier();
/// Any call but for memory, the clock or exit then kills the process.
void forbid_system_calls();
void allow_only_this_much_more_address_space(std::size_t bytes);

/// Ends a child process with status 0 if `passed`.
[[noreturn]] void exit_with(bool passed);

}  // namespace tick::testing
