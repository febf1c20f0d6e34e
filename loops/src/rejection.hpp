// The error with which the library itself rejects a promise.
#pragma once

#include <exception>
#include <system_error>

namespace tick::detail {

/// A std::system_error, or std::bad_alloc if there is no memory for that.
inline std::exception_ptr rejection(std::errc code, const char* message) noexcept {
  try {
    throw std::system_error(std::make_error_code(code), message);
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace tick::detail
