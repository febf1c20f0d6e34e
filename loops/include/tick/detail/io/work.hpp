// A piece of blocking work, and the promise for its result.
#pragma once

#include <concepts>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

#include <tick/resolver.hpp>

namespace tick::detail {

/// Made and destroyed on the loop's thread.
struct Work : Pinned {
  virtual ~Work() = default;
  virtual void run_on_worker() noexcept = 0;
  virtual void finish_on_loop() noexcept = 0;
  // These two touch nothing that a worker does.
  virtual void reject(std::exception_ptr cause) noexcept = 0;
  virtual void drop_promise() noexcept = 0;
};

template <std::invocable F>
struct WorkOf final : Work {
  using Result = std::remove_cvref_t<std::invoke_result_t<F&>>;

  template <Callback From>
  WorkOf(PromiseCore& core, From&& from) : function(std::forward<From>(from)), resolver(core) {}

  void run_on_worker() noexcept override {
    try {
      if constexpr (std::is_void_v<Result>) {
        function();
        result.emplace();
      } else {
        result.emplace(function());
      }
    } catch (...) {
      error = std::current_exception();
    }
  }

  void finish_on_loop() noexcept override {
    result ? resolver.resolve(std::move(*result)) : resolver.reject(error);
  }

  void reject(std::exception_ptr cause) noexcept override { resolver.reject(std::move(cause)); }
  void drop_promise() noexcept override { resolver = {}; }

  F function;
  Resolver<Result> resolver;
  std::optional<ValueOf<Result>> result;
  std::exception_ptr error;
};

}  // namespace tick::detail
