// What all, all_settled, any and race make of their inputs' outcomes.
#pragma once

#include <concepts>
#include <cstddef>
#include <exception>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <tick/combinators.hpp>
#include <tick/detail/promise/entrant.hpp>

namespace tick::detail {

/// Is made with the number of inputs, told each outcome, and then that there are no more.
template <class C>
concept Combinator = std::constructible_from<C, std::size_t> &&
    requires(C& combinator, State& input, std::size_t index,
             const Resolver<typename C::Result>& result) {
  combinator.record(input, index, result);
  combinator.finish(result);
  // An input with this outcome settles the result by itself.
  { C::decisive(input.status) } -> std::same_as<bool>;
  // Nothing can tell when such an input's value is taken.
  { C::has_plain_inputs } -> std::convertible_to<bool>;
};

template <class T>
concept PlainValue = std::is_trivially_copyable_v<ValueOf<T>> && is_copyable<ValueOf<T>>;

template <PromiseValue T>
ValueOf<T> take_value(State& fulfilled) {
  return static_cast<Valued<T>&>(fulfilled).take();
}

template <PromiseValue T>
void take_outcome(State& input, Settled<T>& entry) {
  if (input.status == PromiseStatus::rejected) {
    entry.error = input.error;
  } else {
    entry.value.emplace(take_value<T>(input));
  }
}

template <PromiseValue T, PromiseValue As>
class All {
 public:
  using Result =
      std::conditional_t<std::is_void_v<As> && !std::is_void_v<T>, std::vector<ValueOf<T>>, As>;
  static constexpr bool has_plain_inputs = PlainValue<T>;
  static bool decisive(PromiseStatus input) { return input == PromiseStatus::rejected; }

  explicit All(std::size_t inputs) : entries_(std::is_void_v<T> ? 0 : inputs) {}

  void record(State& input, std::size_t index, const Resolver<Result>& result) {
    if (rarely(decisive(input.status))) return result.reject(input.error);
    if constexpr (!in_place) {
      entries_[index].emplace(take_value<T>(input));
    } else if constexpr (!std::is_void_v<T>) {
      entries_[index] = take_value<T>(input);
    }
  }

  void finish(const Resolver<Result>& result) {
    if constexpr (std::is_void_v<T>) {
      result.resolve();
    } else if constexpr (in_place) {
      result.resolve(Result(std::move(entries_)));
    } else {
      std::vector<T> values;
      values.reserve(entries_.size());
      for (auto& entry : entries_) values.push_back(std::move(*entry));
      result.resolve(Result(std::move(values)));
    }
  }

 private:
  // Plain values wait in the very vector that becomes the result.
  static constexpr bool in_place = std::is_trivial_v<ValueOf<T>> && !std::same_as<T, bool>;
  std::vector<std::conditional_t<in_place, ValueOf<T>, std::optional<ValueOf<T>>>> entries_;
};

template <PromiseValue T, PromiseValue As>
class AllSettled {
 public:
  using Result = std::conditional_t<std::is_void_v<As>, std::vector<Settled<T>>, As>;
  static constexpr bool has_plain_inputs = PlainValue<T>;
  static bool decisive(PromiseStatus /*input*/) { return false; }

  explicit AllSettled(std::size_t inputs) : entries_(inputs) {}

  void record(State& input, std::size_t index, const Resolver<Result>& /*result*/) {
    take_outcome(input, entries_[index]);
  }
  void finish(const Resolver<Result>& result) { result.resolve(Result(std::move(entries_))); }

 private:
  std::vector<Settled<T>> entries_;
};

/// all_settled over inputs of several types, or with `OnlyValues`, all.
template <bool OnlyValues, PromiseValue... Ts>
class AllAsTuple {
 public:
  using Result =
      std::conditional_t<OnlyValues, std::tuple<ValueOf<Ts>...>, std::tuple<Settled<Ts>...>>;
  static constexpr bool has_plain_inputs = (PlainValue<Ts> && ...);
  static bool decisive(PromiseStatus input) {
    return OnlyValues && input == PromiseStatus::rejected;
  }

  explicit AllAsTuple(std::size_t /*inputs*/) {}

  void record(State& input, std::size_t index, const Resolver<Result>& result) {
    if (decisive(input.status)) return result.reject(input.error);
    std::apply([&](auto&... entry) { ((index-- == 0 ? take_outcome(input, entry) : void()), ...); },
               entries_);
  }

  void finish(const Resolver<Result>& result) {
    if constexpr (OnlyValues) {
      const auto values = [](auto&... entry) { return Result(std::move(*entry.value)...); };
      result.resolve(std::apply(values, entries_));
    } else {
      result.resolve(std::move(entries_));
    }
  }

 private:
  std::tuple<Settled<Ts>...> entries_;
};

template <PromiseValue T>
class Any {
 public:
  using Result = T;
  static constexpr bool has_plain_inputs = true;  // Those that are not decisive have no value.
  static bool decisive(PromiseStatus input) { return input == PromiseStatus::fulfilled; }

  explicit Any(std::size_t inputs) : inputs_(inputs) {}

  void record(State& input, std::size_t index, const Resolver<T>& result) {
    if (decisive(input.status)) return result.resolve(take_value<T>(input));
    errors_.resize(inputs_);
    errors_[index] = input.error;
  }
  void finish(const Resolver<T>& result) { result.reject(AggregateError(std::move(errors_))); }

 private:
  std::size_t inputs_;
  std::vector<std::exception_ptr> errors_;
};

template <PromiseValue T>
struct Race {
  using Result = T;
  static constexpr bool has_plain_inputs = false;
  static bool decisive(PromiseStatus /*input*/) { return true; }

  explicit Race(std::size_t /*inputs*/) {}

  static void record(State& input, std::size_t /*index*/, const Resolver<T>& result) {
    pass_on(static_cast<Valued<T>&>(input), result);
  }
  static void finish(const Resolver<T>& /*result*/) {}
};

}  // namespace tick::detail
