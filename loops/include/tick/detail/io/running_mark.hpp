// Whether this thread is running a loop, and so must never wait for another.
#pragma once

#include <tick/detail/support.hpp>

namespace tick::detail {

extern constinit thread_local unsigned marks_on_this_thread;

/// Marks the calling thread while it lives.
class [[nodiscard]] RunningMark : Pinned {
 public:
  RunningMark() noexcept { ++marks_on_this_thread; }
  ~RunningMark() { --marks_on_this_thread; }

  /// Also sees the marks of the library's other copies, in plugins and their host.
  static bool is_on_this_thread() noexcept;
};

}  // namespace tick::detail
