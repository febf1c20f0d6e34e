#include <tick/detail/promise/shared_errors.hpp>

#include <system_error>

namespace tick::detail {
namespace {

// Never destroyed, because a static loop may outlive it.
const std::exception_ptr* make_error(std::errc code, const char* message) {
  return new auto(std::make_exception_ptr(std::system_error(std::make_error_code(code), message)));
}

}  // namespace

const std::exception_ptr& timed_out_error() {
  static const auto* const error = make_error(std::errc::timed_out, "tick: with_timeout");
  return *error;
}

const std::exception_ptr& stopped_error() {
  static const auto* const error = make_error(std::errc::operation_canceled, "tick: sleep");
  return *error;
}

}  // namespace tick::detail
