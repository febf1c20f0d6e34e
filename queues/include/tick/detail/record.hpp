// The layout of a task stored in place: a pointer to the function for its type, then the closure.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#include <tick/detail/support.hpp>

namespace tick::detail {

inline constexpr std::size_t record_word = sizeof(void*);

template <class Pointer>
requires std::is_pointer_v<Pointer> Pointer word_at(std::byte* place) {
  return *std::launder(reinterpret_cast<Pointer*>(place));
}

template <std::invocable F>
struct Record {
  static constexpr std::size_t padding = alignof(F) > record_word ? alignof(F) - record_word : 0;
  static constexpr std::size_t bytes = record_word + padding + round_up(sizeof(F), record_word);

  static void* storage(std::byte* record) {
    std::byte* start = record + record_word;
    if constexpr (padding > 0) start += -reinterpret_cast<std::uintptr_t>(start) % alignof(F);
    return start;
  }

  static F& closure(std::byte* record) { return *std::launder(static_cast<F*>(storage(record))); }

  template <class Thunk, class From>
  requires std::is_nothrow_constructible_v<F, From>
  [[gnu::always_inline]] static void build(std::byte* record, Thunk* thunk, From&& from) noexcept {
    ::new (record) Thunk*(thunk);
    ::new (storage(record)) F(std::forward<From>(from));
  }

  static void destroy(std::byte* record) { closure(record).~F(); }

  /// Destroys the closure afterwards, even if it throws.
  [[gnu::always_inline]] static void call(std::byte* record) {
    const AtExit finish([record] { destroy(record); });
    static_cast<void>(closure(record)());
  }
};

/// Whether a record can be built from an `F` without any chance of failing halfway.
template <class F>
concept FitsInRecord =
    std::is_nothrow_constructible_v<std::decay_t<F>, F> && Record<std::decay_t<F>>::bytes <= 1024;

}  // namespace tick::detail
