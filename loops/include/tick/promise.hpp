// Promises with ECMAScript's order and job counts. A loop makes them: see PromiseFactory.
#pragma once

#include <concepts>
#include <exception>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <tick/detail/promise/gcc12.hpp>
#include <tick/detail/promise/state.hpp>
#include <tick/task_queue.hpp>

namespace tick {

template <PromiseValue T>
class Promise;
template <PromiseValue T>
class Resolution;

namespace detail {

template <PromiseValue T>
class FromTemporaryClosure;

/// The way to a handle's state, for the library alone.
struct Access {
  /// Takes over one reference.
  template <PromiseValue T>
  static Promise<T> promise(State* state) noexcept {
    Promise<T> handle;
    handle.state_ = state;
    return handle;
  }

  /// Only an abandoned state can be of another type than the handle's, and it has no value to read.
  template <PromiseValue T>
  static State& state(const Promise<T>& handle) {
    if (handle.state_ == nullptr) [[unlikely]] {
      throw std::logic_error("tick: the promise is empty or was moved from");
    }
    return *handle.state_;
  }

  template <PromiseValue T>
  static State& known_state(const Promise<T>& handle) noexcept {
    return *handle.state_;
  }
};

template <PromiseValue T>
std::type_identity<T> unwrap(const Promise<T>*);
template <PromiseValue T>
std::type_identity<T> unwrap(const Resolution<T>*);

template <class R>
concept Wrapper = requires(std::remove_cvref_t<R>* result) {
  detail::unwrap(result);
};

template <class R>
struct Unwrap : std::remove_cvref<R> {};
template <Wrapper R>
struct Unwrap<R> : decltype(detail::unwrap(std::declval<std::remove_cvref_t<R>*>())) {};

/// The value type of a promise that is resolved with an `R`.
template <class R>
using Unwrapped = typename Unwrap<R>::type;

template <class R, class T>
concept Resolves = (Wrapper<R> && std::same_as<Unwrapped<R>, T>) ||
                   (!Wrapper<R> && std::convertible_to<R, ValueOf<T>>);

template <PromiseValue T, Resolves<T> R>
PromiseStatus store(Valued<T>& state, R&& result) {
  if constexpr (!Wrapper<R>) {
    return state.store_value(std::forward<R>(result));
  } else if constexpr (std::derived_from<std::remove_cvref_t<R>, Promise<T>>) {
    return state.adopt(Access::state<T>(result));
  } else {
    return result.value ? state.store_value(*std::forward<R>(result).value)
                        : state.adopt(Access::state(result.promise));
  }
}

/// Resolves `state` with what the function returns.
template <PromiseValue T, class... Args, std::invocable<Args...> F>
PromiseStatus store_result(Valued<T>& state, F& function, Args&&... args) {
  if constexpr (std::is_void_v<std::invoke_result_t<F&, Args...>>) {
    function(std::forward<Args>(args)...);
    return state.store_value();
  } else {
    return store(state, function(std::forward<Args>(args)...));
  }
}

template <class F, class T>
concept TakesValue = !std::is_void_v<T> && std::invocable<std::decay_t<F>&, T>;

/// A handler may leave out its parameter.
template <class F, class T>
concept Handler = TakesValue<F, T> || std::invocable < std::decay_t<F>
& > ;

template <class F, class T>
using HandlerValue = Unwrapped<
    typename std::conditional_t<TakesValue<F, T>, std::invoke_result<std::decay_t<F>&, ValueOf<T>>,
                                std::invoke_result<std::decay_t<F>&>>::type>;

template <class F, class T, class Result = std::invoke_result_t<F&, T>>
concept NamesConstReference = std::convertible_to<F, Result (*)(const T&)> || requires {
  static_cast<Result (F::*)(const T&) const>(&F::operator());
} || requires {
  static_cast<Result (F::*)(const T&)>(&F::operator());
};

/// Whether a handler can be lent a `T`. One that takes a container of move-only values by value
/// only seems able to, so there the signature decides.
template <class F, class T>
concept Borrows = (is_copyable<T> == std::is_copy_constructible_v<T> &&
                   std::invocable<F&, const T&>) ||
                  NamesConstReference<F, T>;

struct NoHandler {};

template <PromiseValue From, PromiseValue To, class OnValue, class OnError>
struct Then {
  template <class F, class G>
  Then(F&& value_handler, G&& error_handler)
      : on_value(std::forward<F>(value_handler)), on_error(std::forward<G>(error_handler)) {}

  PromiseStatus operator()(Valued<From>& from, Valued<To>& to) {
    if (from.status == PromiseStatus::fulfilled) [[likely]] {
      return fulfilled(from, to);
    }
    if constexpr (std::same_as<OnError, NoHandler>) {
      return store_error(to, from.take_error());
    } else if constexpr (TakesValue<OnError, std::exception_ptr>) {
      return store_result(to, on_error, from.take_error());
    } else {
      return store_result(to, on_error);
    }
  }

  PromiseStatus fulfilled(Valued<From>& from, Valued<To>& to) {
    if constexpr (std::same_as<OnValue, NoHandler>) {
      return to.store_value(from.take());
    } else if constexpr (!TakesValue<OnValue, From>) {
      return store_result(to, on_value);
    } else {
      // While others can still see the value, lend it if the handler allows.
      if constexpr (!std::is_trivially_copyable_v<From>) {
        if constexpr (Borrows<OnValue, From>) {
          from.require_value();
          if (from.refs > 1) return store_result(to, on_value, std::as_const(from.value()));
        }
      }
      return store_result(to, on_value, from.take());
    }
  }

  [[no_unique_address]] OnValue on_value;
  [[no_unique_address]] OnError on_error;
};

/// A promise that is settled by an `F`, made of `parts`, once `source` has settled.
template <PromiseValue To, class F, PromiseValue From, class... Parts>
requires Step<F, From, To>
[[gnu::always_inline]] inline Promise<To> react(const Promise<From>& source, Parts&&... parts) {
  State& from = Access::state(source);
  if (from.status == PromiseStatus::abandoned) [[unlikely]] {  // Its loop may be gone.
    ++from.refs;
    return Access::promise<To>(&from);
  }
  PromiseCore& core = PromiseCore::of(from);
  core.check_thread();
  State* to = core.create<Reaction<From, To, F>>(std::in_place, std::forward<Parts>(parts)...);
  core.attach(from, *to);
  return Access::promise<To>(to);
}

template <PromiseValue T>
Promise<T> share(State& state) noexcept {
  ++state.refs;
  return Access::promise<T>(&state);
}

/// A promise that is resolved at once by `produce(state)`. A promise given to it is adopted.
template <PromiseValue T, std::invocable<Valued<T>&> Produce>
[[gnu::always_inline]] inline Promise<T> make_resolved(PromiseCore& core, Produce produce) {
  auto* state = core.create<Valued<T>>(1U);
  Promise<T> promise = Access::promise<T>(state);
  const PromiseStatus outcome = produce(*state);
  if (outcome == PromiseStatus::fulfilled) {
    state->status = outcome;
  } else {
    ++state->refs;
    core.conclude(*state, outcome);
  }
  return promise;
}

/// Promise.resolve(result): a promise stays itself.
template <class R>
[[gnu::always_inline]] inline Promise<Unwrapped<R>> to_promise(PromiseCore& core, R&& result) {
  using T = Unwrapped<R>;
  if constexpr (std::derived_from<std::remove_cvref_t<R>, Promise<T>>) {
    return std::forward<R>(result);
  } else {
    if constexpr (Wrapper<R>) {
      if (!result.value) return result.promise;
    }
    return make_resolved<T>(
        core, [&](Valued<T>& state) { return store(state, std::forward<R>(result)); });
  }
}

template <PromiseValue T, std::invocable F>
struct Finally {
  template <Callback From>
  Finally(std::in_place_t /*tag*/, From&& from) : action(std::forward<From>(from)) {}

  PromiseStatus operator()(Valued<T>& from, Valued<T>& to) {
    PromiseCore& core = PromiseCore::of(to);
    if constexpr (std::is_void_v<std::invoke_result_t<F&>>) {
      const auto act = [&](auto& done) { return store_result(done, action); };
      return pass_on_after(make_resolved<std::invoke_result_t<F&>>(core, act), from, to);
    } else {
      return pass_on_after(to_promise(core, action()), from, to);
    }
  }

  template <PromiseValue Ignored>
  static PromiseStatus pass_on_after(const Promise<Ignored>& done, Valued<T>& from, Valued<T>& to) {
    auto pass_on = [earlier = share<T>(from)](Valued<Ignored>& waited, Valued<T>& last) {
      if (waited.status == PromiseStatus::rejected) return store_error(last, waited.error);
      return last.store_outcome_of(static_cast<Valued<T>&>(Access::state(earlier)));
    };
    return store(to, react<T, decltype(pass_on)>(done, std::move(pass_on)));
  }

  F action;
};

/// The promise of a call that takes these arguments. See gcc12.hpp.
template <PromiseValue T, class... Closures>
using PromiseFrom =
    std::conditional_t<(MayHoldTemporary<Closures> || ...), FromTemporaryClosure<T>, Promise<T>>;

/// The promise for a value. Here the mark is `const`, so that it deduces as other promises do.
template <class R>
using PromiseFor = std::conditional_t<MayBeDestroyedTwice<R> ||
                                          std::same_as<R, FromTemporaryClosure<Unwrapped<R>>>,
                                      const Promise<Unwrapped<R>>, Promise<Unwrapped<R>>>;

}  // namespace detail

/// A shared handle to a value that may come later.
///
/// A handler returns a value, a promise to adopt, or a Resolution. It gets the value moved if
/// nothing else can see it, and otherwise lent or copied; a move-only value goes to the first
/// handler that takes it, and later ones are rejected with std::logic_error.
///
/// Threads: the loop's. Errors: a handler that throws rejects the derived promise. A promise may
/// outlive its loop; it is then abandoned, and its handlers never run.
template <PromiseValue T>
class Promise {
 public:
  Promise() = default;
  Promise(const Promise& other) noexcept : state_(other.state_) {
    if (state_ != nullptr) ++state_->refs;
  }
  Promise(Promise&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  Promise& operator=(Promise other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  [[gnu::always_inline]] ~Promise() {
    if (state_ != nullptr) detail::PromiseCore::release(*state_);
  }

  template <detail::Handler<T> F>
  [[gnu::always_inline]] auto then(F&& on_value, TICK_CO_AWAIT_TRAP(F)) const {
    return derive<detail::HandlerValue<F, T>>(std::forward<F>(on_value), detail::NoHandler{});
  }

  template <detail::Handler<T> F, detail::Handler<std::exception_ptr> G>
  auto then(F&& on_value, G&& on_error, TICK_CO_AWAIT_TRAP(F, G)) const {
    return derive<detail::HandlerValue<F, T>>(std::forward<F>(on_value), std::forward<G>(on_error));
  }

  /// A handler that returns nothing gives a Promise<void>, whatever `T` is.
  template <detail::Handler<std::exception_ptr> G>
  auto catch_error(G&& on_error, TICK_CO_AWAIT_TRAP(G)) const {
    if constexpr (std::is_void_v<detail::HandlerValue<G, std::exception_ptr>>) {
      return derive<void>([] {}, std::forward<G>(on_error));
    } else {
      return derive<T>(detail::NoHandler{}, std::forward<G>(on_error));
    }
  }

  template <Callback F>
  detail::PromiseFrom<T, F> finally(F&& action, TICK_CO_AWAIT_TRAP(F)) const {
    return detail::react<T, detail::Finally<T, std::decay_t<F>>>(*this, std::in_place,
                                                                 std::forward<F>(action));
  }

  PromiseStatus status() const { return detail::Access::state(*this).status; }
  PromiseId id() const noexcept { return state_; }
  explicit operator bool() const noexcept { return state_ != nullptr; }

 private:
  friend detail::Access;

  template <PromiseValue To, class F, class G>
  [[gnu::always_inline]] detail::PromiseFrom<To, F, G> derive(F&& on_value, G&& on_error) const {
    return detail::react<To, detail::Then<T, To, std::decay_t<F>, std::decay_t<G>>>(
        *this, std::forward<F>(on_value), std::forward<G>(on_error));
  }

  detail::State* state_ = nullptr;
};

/// A value or a promise, for code that only learns at run time which it resolves with.
template <PromiseValue T>
class Resolution {
 public:
  Resolution(ValueOf<T> ready = {}) : value(std::move(ready)) {}
  Resolution(Promise<T> later) : promise(std::move(later)) {}

  std::optional<ValueOf<T>> value;
  Promise<T> promise;
};

template <PromiseValue T>
class detail::FromTemporaryClosure : public Promise<T> {
 public:
  FromTemporaryClosure(Promise<T> promise) noexcept : Promise<T>(std::move(promise)) {}

  // The mark follows a chain to its end.
  template <Handler<T> F>
  auto then(F&& on_value, TICK_CO_AWAIT_TRAP(F)) const {
    return mark(Promise<T>::then(std::forward<F>(on_value)));
  }
  template <Handler<T> F, Handler<std::exception_ptr> G>
  auto then(F&& on_value, G&& on_error, TICK_CO_AWAIT_TRAP(F, G)) const {
    return mark(Promise<T>::then(std::forward<F>(on_value), std::forward<G>(on_error)));
  }
  template <Handler<std::exception_ptr> G>
  auto catch_error(G&& on_error, TICK_CO_AWAIT_TRAP(G)) const {
    return mark(Promise<T>::catch_error(std::forward<G>(on_error)));
  }
  template <Callback F>
  auto finally(F&& action, TICK_CO_AWAIT_TRAP(F)) const {
    return mark(Promise<T>::finally(std::forward<F>(action)));
  }

 private:
  template <PromiseValue U>
  static FromTemporaryClosure<U> mark(Promise<U>&& promise) noexcept {
    return std::move(promise);
  }
};

}  // namespace tick
