// Owning a descriptor, and reporting a system call that failed.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

#include <tick/detail/support.hpp>

namespace tick::detail {

[[noreturn]] inline void fail(std::string_view action, int error = errno) {
  throw std::system_error(error, std::generic_category(), "tick: cannot " + std::string(action));
}

class Descriptor : Pinned {
 public:
  /// Takes what a system call returned. Making `action` must not throw, or that would leak.
  Descriptor(int result, std::string_view action) : fd_(result) {
    if (result < 0) fail(action);
  }
  ~Descriptor() { close(fd_); }
  int get() const noexcept { return fd_; }

 private:
  int fd_;
};

}  // namespace tick::detail
