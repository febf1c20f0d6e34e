// Puts a CallbackObserver's two calls around a callback. For any other observer it adds nothing.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include <tick/detail/support.hpp>
#include <tick/observer.hpp>

namespace tick::detail {

template <CallbackObserver Observer, std::move_constructible F>
struct Observed {
  template <class... Args>
  requires std::invocable<F&, Args...>
  void operator()(Args&&... args) {
    observer->before_callback(kind);
    const AtExit after([this] { observer->after_callback(); });
    static_cast<void>(callback(std::forward<Args>(args)...));
  }

  Observer* observer;
  CallbackKind kind;
  F callback;
};

template <LoopObserver Observer, class F>
[[gnu::always_inline]] inline decltype(auto) observed(Observer& observer, CallbackKind kind,
                                                      F&& callback) {
  if constexpr (CallbackObserver<Observer>) {
    return Observed<Observer, std::decay_t<F>>{&observer, kind, std::forward<F>(callback)};
  } else {
    return std::forward<F>(callback);
  }
}

}  // namespace tick::detail
