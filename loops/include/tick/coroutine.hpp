// Makes a coroutine that returns a Promise an async function: it starts at once, and each
// co_await resumes it as a promise job. It must take its loop, by reference, as a parameter.
#pragma once

#include <concepts>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <type_traits>
#include <utility>

#include <tick/promise_factory.hpp>

namespace tick {

/// `co_await plain(value)` is JavaScript's `await` of something that is not a promise.
template <PromiseValue T>
struct Plain {
  // Not an aggregate, which g++ 12 would destroy twice inside a co_await expression.
  explicit Plain(T plain_value) : value(std::move(plain_value)) {}
  T value;
};

template <class T>
requires PromiseValue<std::decay_t<T>>
auto plain(T&& value) {
  static_assert(!detail::MayBeDestroyedTwice<T>,
                "g++ 12 destroys the members of a closure or aggregate inside a co_await "
                "expression twice. Name the value first: `auto v = ...; co_await tick::plain(v);`");
  return Plain<std::decay_t<T>>(std::forward<T>(value));
}

namespace detail {

/// Not std::derived_from, which needs a complete type: a lambda's own is not.
template <class Parameter>
concept LoopReference = std::is_lvalue_reference_v<Parameter> &&
    std::is_convertible_v<std::add_pointer_t<Parameter>, PromiseFactory*>;

template <class First, class... Rest>
auto& find_loop(First& first, Rest&... rest) {
  if constexpr (LoopReference<First&>) {
    return first;
  } else {
    return find_loop(rest...);
  }
}

/// Whether a coroutine with these parameters is a lambda with captures. Its frame would hold only a
/// pointer to them.
template <PromiseValue T, class First, class... Rest>
constexpr bool has_captures() {
  using Closure = std::remove_cvref_t<First>;
  if constexpr (std::is_reference_v<First> && is_closure<Closure>()) {
    return !std::is_empty_v<Closure> && std::is_invocable_r_v<Promise<T>, First, Rest...>;
  }
  return false;
}

/// A coroutine's own promise. While the coroutine waits, this is the job that resumes it.
template <PromiseValue T>
struct AsyncState : Valued<T> {
  AsyncState() : Valued<T>(2, &resuming) {}  // The coroutine and its caller.

  static void run(PromiseCore& /*core*/, State& job) {
    const std::coroutine_handle<> coroutine = static_cast<AsyncState&>(job).frame;
    const bool abandoned = job.source->status == PromiseStatus::abandoned;
    --job.source->refs;  // The awaiter holds another.
    abandoned ? coroutine.destroy() : coroutine.resume();
  }

  static constexpr StateKind resuming{&run, &Valued<T>::destroy_value};
  std::coroutine_handle<> frame;
};

template <PromiseValue T>
struct Returns {
  AsyncState<T>& state;
  PromiseStatus outcome = PromiseStatus::abandoned;
};

template <PromiseValue T>
struct ReturnsValue : Returns<T> {
  template <Resolves<T> R = T>
  void return_value(R&& result) {
    this->outcome = store<T>(this->state, std::forward<R>(result));
  }
};

struct ReturnsVoid : Returns<void> {
  void return_void() { outcome = state.store_value(); }
};

template <PromiseValue T, class... Parameters>
class AsyncFunction : public std::conditional_t<std::is_void_v<T>, ReturnsVoid, ReturnsValue<T>> {
  static_assert((LoopReference<Parameters> || ...),
                "a coroutine that returns tick::Promise must take its loop as a parameter, "
                "such as `tick::NodeLoop<>& loop`");

  using Base = std::conditional_t<std::is_void_v<T>, ReturnsVoid, ReturnsValue<T>>;
  using Loop = std::remove_reference_t<decltype(find_loop(
      std::declval<std::remove_reference_t<Parameters>&>()...))>;

 public:
  // clang leaves a lambda's own object out of the arguments, and g++ takes a template here for a
  // mismatch with operator delete.
#ifdef __clang__
  static void* operator new(std::size_t bytes, auto&... arguments) {
#else
  static void* operator new(std::size_t bytes, std::remove_reference_t<Parameters>&... arguments) {
#endif
    PromiseCore& core = find_loop(arguments...).promises();
    core.reserve(sizeof(AsyncState<T>));  // Fail now, while there is no frame to clean up.
    return core.helpers.allocate(round_up(bytes, frame_align), frame_align);
  }
  static void operator delete(void* frame) noexcept { Pool::free(frame); }

  explicit AsyncFunction(auto&... arguments)
      : AsyncFunction(std::in_place_t{}, find_loop(arguments...)) {}
  AsyncFunction(const AsyncFunction&) = delete;

  // Runs after the locals' destructors, whether the coroutine ended or was abandoned.
  [[gnu::always_inline]] ~AsyncFunction() { loop_.promises().conclude(this->state, this->outcome); }

  Promise<T> get_return_object() noexcept {
    this->state.frame = std::coroutine_handle<AsyncFunction>::from_promise(*this);
    return Access::promise<T>(&this->state);
  }
  std::suspend_never initial_suspend() noexcept {
    // Here, because this is instantiated once a lambda's type is complete.
    static_assert(!has_captures<T, Parameters...>(),
                  "a lambda coroutine would outlive its captures. Capture nothing, and pass them "
                  "as parameters: `[](Loop& loop, std::string text) -> tick::Promise<void> {...}`");
    return {};
  }
  std::suspend_never final_suspend() noexcept { return {}; }

  void unhandled_exception() noexcept {
    // A local's destructor that throws after co_return cannot take the result back.
    if (this->outcome != PromiseStatus::abandoned) std::terminate();
    this->outcome = store_error(this->state, std::current_exception());
  }

  template <class Given>
  requires std::derived_from<std::remove_cvref_t<Given>, Promise<Unwrapped<Given>>>
  [[gnu::always_inline]] auto await_transform(Given&& promise) {
    using U = Unwrapped<Given>;
    static_assert(!compiler_destroys_twice || !(std::same_as<Given, FromTemporaryClosure<U>> ||
                                                std::same_as<Given, const Promise<U>>),
                  TICK_NAME_IT_FIRST);
    return Awaiter<U>(*this, loop_.awaited(Promise<U>(std::forward<Given>(promise))));
  }

  template <PromiseValue U>
  auto await_transform(Plain<U> plain) {
    return Awaiter<U>(*this, Promise<U>(loop_.resolve(std::move(plain.value))));
  }

 private:
  /// g++ 12 does not tell operator new how a frame's locals are aligned; this covers cache lines.
  static constexpr std::size_t frame_align = 64;

  template <PromiseValue U>
  class Awaiter {
   public:
    Awaiter(AsyncFunction& function, Promise<U>&& promise)
        : function_(function), promise_(std::move(promise)) {
      Access::state(promise_);  // Throws for an empty one.
    }

    // The hop through the job queue is observable, unless this coroutine is itself the running job
    // and would be the next one too.
    [[gnu::always_inline]] bool await_ready() {
      return function_.has_suspended_ && awaited().status == PromiseStatus::fulfilled &&
             function_.loop_.continue_job(&function_.state);
    }

    [[gnu::always_inline]] void await_suspend(std::coroutine_handle<> /*frame*/) {
      PromiseCore& core = function_.loop_.promises();
      require_same_loop(core, awaited());
      function_.has_suspended_ = true;
      core.attach(awaited(), function_.state);
    }

    [[gnu::always_inline]] U await_resume() {
      if (awaited().status == PromiseStatus::rejected) [[unlikely]] {
        std::rethrow_exception(awaited().error);
      }
      if constexpr (!std::is_void_v<U>) return static_cast<Valued<U>&>(awaited()).take();
    }

   private:
    State& awaited() const { return Access::known_state(promise_); }

    AsyncFunction& function_;
    Promise<U> promise_;
  };

  AsyncFunction(std::in_place_t /*tag*/, Loop& loop)
      : Base{{*loop.promises().template create<AsyncState<T>>()}}, loop_(loop) {}

  Loop& loop_;
  bool has_suspended_ = false;
};

}  // namespace detail
}  // namespace tick

template <tick::PromiseValue T, class... Parameters>
struct std::coroutine_traits<tick::Promise<T>, Parameters...> {
  using promise_type = tick::detail::AsyncFunction<T, Parameters...>;
};
