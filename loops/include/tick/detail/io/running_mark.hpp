// Whether this thread is running a loop, and so must never wait for another.
#pragma once

#include <tick/detail/support.hpp>

namespace tick::detail {

/// Marks the calling thread while it lives.
class [[nodiscard]] RunningMark : Pinned {
 public:
  RunningMark() noexcept { ++count_; }
  ~RunningMark() { --count_; }

  /// Also sees the marks of the library's other copies, in plugins and their host.
  static bool is_on_this_thread() noexcept;

 private:
  static unsigned& count_on_this_thread() noexcept;

  unsigned& count_ = count_on_this_thread();
};

}  // namespace tick::detail
