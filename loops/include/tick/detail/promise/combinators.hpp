// What all, all_settled, any and race make of their inputs' outcomes.
#pragma once

#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include <tick/combinators.hpp>
#include <tick/resolver.hpp>

namespace tick::detail {

/// Says what one input's outcome does to the entries and the result, and what the last one does.
template <class C>
concept Combinator = requires(Valued<typename C::Input>& input,
                              std::vector<typename C::Entry>& entries,
                              const Resolver<typename C::Result>& result) {
  C::record(input, entries[0], result);
  C::finish(entries, result);
  // An input with this outcome settles the result by itself.
  { C::decisive } -> std::convertible_to<bool (*)(PromiseStatus)>;
};

template <PromiseValue T, PromiseValue As>
struct All {
  using Input = T;
  using Result =
      std::conditional_t<std::is_void_v<As> && !std::is_void_v<T>, std::vector<ValueOf<T>>, As>;
  // Plain values wait in the very vector that becomes the result.
  static constexpr bool in_place = std::is_trivial_v<ValueOf<T>> && !std::same_as<T, bool>;
  using Entry = std::conditional_t<in_place, ValueOf<T>, std::optional<ValueOf<T>>>;

  static bool decisive(PromiseStatus input) { return input == PromiseStatus::rejected; }

  static void record(Valued<T>& input, Entry& entry, const Resolver<Result>& result) {
    if (input.status == PromiseStatus::rejected) return result.reject(input.error);
    if constexpr (in_place) {
      entry = input.take();
    } else {
      entry.emplace(input.take());
    }
  }

  static void finish(std::vector<Entry>& entries, const Resolver<Result>& result) {
    if constexpr (std::is_void_v<T>) {
      result.resolve();
    } else if constexpr (in_place) {
      result.resolve(Result(std::move(entries)));
    } else {
      std::vector<T> values;
      values.reserve(entries.size());
      for (Entry& entry : entries) values.push_back(std::move(*entry));
      result.resolve(Result(std::move(values)));
    }
  }
};

template <PromiseValue T, PromiseValue As>
struct AllSettled {
  using Input = T;
  using Entry = Settled<T>;
  using Result = std::conditional_t<std::is_void_v<As>, std::vector<Entry>, As>;

  static bool decisive(PromiseStatus /*input*/) { return false; }

  static void record(Valued<T>& input, Entry& entry, const Resolver<Result>& /*result*/) {
    if (input.status == PromiseStatus::rejected) {
      entry.error = input.error;
    } else {
      entry.value.emplace(input.take());
    }
  }

  static void finish(std::vector<Entry>& entries, const Resolver<Result>& result) {
    result.resolve(Result(std::move(entries)));
  }
};

template <PromiseValue T>
struct Any {
  using Input = T;
  using Entry = std::exception_ptr;
  using Result = T;

  static bool decisive(PromiseStatus input) { return input == PromiseStatus::fulfilled; }

  static void record(Valued<T>& input, Entry& entry, const Resolver<T>& result) {
    if (input.status == PromiseStatus::fulfilled) return result.resolve(input.take());
    entry = input.error;
  }

  static void finish(std::vector<Entry>& entries, const Resolver<T>& result) {
    result.reject(AggregateError(std::move(entries)));
  }
};

template <PromiseValue T>
struct Race {
  using Input = T;
  using Entry = Unit;
  using Result = T;

  static bool decisive(PromiseStatus /*input*/) { return true; }

  static void record(Valued<T>& input, Entry& /*entry*/, const Resolver<T>& result) {
    if (input.status == PromiseStatus::fulfilled) return result.resolve(input.take());
    result.reject(input.error);
  }

  static void finish(std::vector<Entry>& /*entries*/, const Resolver<T>& /*result*/) {}
};

}  // namespace tick::detail
