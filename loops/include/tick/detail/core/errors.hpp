// Where an exception goes that a callback throws or a promise is left with.
#pragma once

#include <concepts>
#include <exception>
#include <memory>
#include <utility>

#include <tick/function.hpp>

namespace tick::detail {

/// Shared, so that a handler may replace itself while it runs.
template <class... Args>
using SharedHandler = std::shared_ptr<Function<Args...>>;

template <class... Args>
SharedHandler<Args...> share_handler(Function<Args...>&& handler) {
  return handler ? std::make_shared<Function<Args...>>(std::move(handler)) : nullptr;
}

class Errors {
 public:
  SharedHandler<std::exception_ptr> on_uncaught;
  SharedHandler<std::exception_ptr> on_unhandled;
  /// What the loop's runtime does once the handler has taken an exception.
  Task after_uncaught;

  /// Inside a catch block: hands the exception to the handler, or throws it on.
  void report_uncaught();
  /// Calls the rejection handler, or throws the error.
  void report_unhandled(std::exception_ptr error) const;

  bool drop_all() noexcept;
};

}  // namespace tick::detail
