// Owning a descriptor, and reporting a system call that failed.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace tick::detail {

[[noreturn]] inline void fail(std::string_view action, int error = errno) {
  throw std::system_error(error, std::generic_category(), "tick: cannot " + std::string(action));
}

class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what a system call returned. Making `action` must not throw, or that would leak.
  Descriptor(int result, std::string_view action) : fd_(result) {
    if (result < 0) fail(action);
  }
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) close(fd_);
  }

  bool is_open() const noexcept { return fd_ >= 0; }
  int get() const noexcept { return fd_; }

 private:
  int fd_ = -1;
};

}  // namespace tick::detail
