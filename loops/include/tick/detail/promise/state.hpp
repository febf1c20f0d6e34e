// The typed half of a promise's state: storing a value, handing it on, and adopting a promise.
#pragma once

#include <concepts>
#include <exception>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include <tick/detail/promise/core.hpp>

namespace tick::detail {

// Containers claim to be copyable whatever they hold, so look inside.
template <class T>
inline constexpr bool is_copyable = std::is_copy_constructible_v<T>;
template <class T>
requires(!std::same_as<typename T::value_type, T>) inline constexpr bool is_copyable<T> =
    std::is_copy_constructible_v<T> && is_copyable<std::remove_cv_t<typename T::value_type>>;
template <class First, class Second>
inline constexpr bool is_copyable<std::pair<First, Second>> =
    is_copyable<std::remove_cv_t<First>>&& is_copyable<Second>;
template <class... Parts>
inline constexpr bool is_copyable<std::tuple<Parts...>> = (is_copyable<Parts> && ...);

inline PromiseStatus store_error(State& state, std::exception_ptr error) noexcept {
  if (!error) error = std::make_exception_ptr(std::bad_exception());
  ::new (&state.error) std::exception_ptr(std::move(error));
  state.flags |= State::has_error;
  return PromiseStatus::rejected;
}

/// Calls `produce`, which stores an outcome in `state`, and turns a throw into a rejection.
template <std::invocable Produce>
[[gnu::always_inline]] inline PromiseStatus outcome_of(State& state, Produce&& produce) noexcept {
  try {
    return produce();
  } catch (...) {
    return store_error(state, std::current_exception());
  }
}

/// Promises of two living loops cannot wait for each other: neither would run the other's jobs.
inline void require_same_loop(const PromiseCore& core, const State& state) {
  if (&PromiseCore::of(state) != &core && state.status != PromiseStatus::abandoned) [[unlikely]] {
    throw TypeError("tick: the promise belongs to another loop");
  }
}

template <PromiseValue T>
struct Valued : State {
  using Value = ValueOf<T>;

  explicit Valued(std::uint32_t references, const StateKind* state_kind = &adopting)
      : State(state_kind, references) {}

  template <class... From>
  requires std::constructible_from<Value, From...> PromiseStatus store_value(From&&... from) {
    ::new (storage()) Value(std::forward<From>(from)...);
    if constexpr (!std::is_trivially_destructible_v<Value>) flags |= has_value;
    return PromiseStatus::fulfilled;
  }

  PromiseStatus adopt(State& inner) {
    if (&inner == this) throw TypeError("tick: a promise cannot be resolved with itself");
    require_same_loop(PromiseCore::of(*this), inner);
    ++inner.refs;
    source = &inner;
    kind = &adopting;
    return PromiseStatus::pending;
  }

  PromiseStatus store_outcome_of(Valued& settled) {
    return settled.status == PromiseStatus::fulfilled ? store_value(settled.take())
                                                      : store_error(*this, settled.take_error());
  }

  Value& value() noexcept { return *std::launder(static_cast<Value*>(storage())); }

  /// The value, for the holder of one reference: moved if nobody else can see it, else copied.
  Value take() {
    if constexpr (std::is_trivially_copyable_v<Value> && is_copyable<Value>) {
      return value();
    } else if constexpr (is_copyable<Value>) {
      if (refs > 1) return value();
      return std::move(value());
    } else {
      require_value();
      flags |= moved_out;
      return std::move(value());
    }
  }

  void require_value() const {
    if ((flags & moved_out) != 0) {
      throw std::logic_error("tick: an earlier handler took this promise's move-only value");
    }
  }

  static void destroy_value(State& state) { static_cast<Valued&>(state).value().~Value(); }

  static void run_adoption(PromiseCore& core, State& job) {
    State& inner = *job.source;
    job.kind = &forwarding;
    core.attach(inner, job);
    PromiseCore::release(inner);
  }

  static void run_forwarding(PromiseCore& core, State& job) {
    auto& self = static_cast<Valued&>(job);
    auto& inner = static_cast<Valued&>(*job.source);
    const PromiseStatus outcome =
        inner.status == PromiseStatus::abandoned
            ? PromiseStatus::abandoned
            : outcome_of(self, [&] { return self.store_outcome_of(inner); });
    PromiseCore::release(inner);
    core.conclude(self, outcome);
  }

  static constexpr StateKind adopting{&run_adoption, &destroy_value};
  static constexpr StateKind forwarding{&run_forwarding, &destroy_value};

 private:
  static constexpr bool is_small = sizeof(Value) <= sizeof(small_value);
  struct Large {
    alignas(Value) std::byte bytes[sizeof(Value)];
  };

  void* storage() noexcept {
    if constexpr (is_small) {
      return small_value;
    } else {
      return large_value_.bytes;
    }
  }

  [[no_unique_address]] std::conditional_t<is_small, Unit, Large> large_value_;
};

/// Turns the outcome of a `Valued<From>` into that of a `Valued<To>`, by storing it there.
template <class F, class From, class To>
concept Step = std::is_invocable_r_v < PromiseStatus,
        F&, Valued<From>
&, Valued<To>& > ;

/// A derived promise and the step that will settle it, in one allocation.
template <PromiseValue From, PromiseValue To, Step<From, To> F>
struct Reaction : Valued<To> {
  template <class... Parts>
  requires std::constructible_from<F, Parts...>
  explicit Reaction(std::in_place_t /*tag*/, Parts&&... parts)
      : Valued<To>(2, &reacting), step(std::forward<Parts>(parts)...) {}
  ~Reaction() {}  // NOLINT(modernize-use-equals-default): the union forbids it.

  static void run(PromiseCore& core, State& job) {
    auto& self = static_cast<Reaction&>(job);
    State& from = *job.source;
    const PromiseStatus outcome =
        rarely(from.status == PromiseStatus::abandoned)
            ? PromiseStatus::abandoned
            : outcome_of(self, [&] { return self.step(static_cast<Valued<From>&>(from), self); });
    self.step.~F();
    PromiseCore::release(from);
    core.conclude(self, outcome);
  }

  static constexpr StateKind reacting{&run, &Valued<To>::destroy_value};

  union {
    F step;
  };
};

}  // namespace tick::detail
