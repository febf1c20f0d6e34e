// Small tools shared by the queues and the loops.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#ifdef TICK_POISON
#include <sanitizer/asan_interface.h>
#endif

namespace tick::detail {

/// Calls a function when the scope ends, however it ends.
template <std::invocable F>
class [[nodiscard]] AtExit {
 public:
  explicit AtExit(F action) : action_(std::move(action)) {}
  AtExit(const AtExit&) = delete;
  AtExit& operator=(const AtExit&) = delete;
  [[gnu::always_inline]] ~AtExit() { action_(); }

 private:
  F action_;
};

/// Base of types that others point into.
struct Pinned {
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
};

// Pooled memory hides use after free from AddressSanitizer unless it is poisoned. All code that
// shares a pool must agree on that, the compiled library too, so the build asks with TICK_POISON.
inline void poison([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef TICK_POISON
  __asan_poison_memory_region(start, bytes);
#endif
}

inline void unpoison([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef TICK_POISON
  __asan_unpoison_memory_region(start, bytes);
#endif
}

/// [[likely]] for a part of an expression. A taken branch costs about as much as a whole task here.
[[gnu::always_inline]] constexpr bool usually(bool condition) {
  return __builtin_expect(static_cast<long>(condition), 1) != 0;
}
[[gnu::always_inline]] constexpr bool rarely(bool condition) { return !usually(!condition); }

/// Keeps `code` out of its caller, and whatever `code` calls inside it.
template <std::invocable F>
[[gnu::noinline, gnu::flatten]] decltype(auto) out_of_line(F code) {
  return code();
}

/// For objects that tend to be used in the order in which they lie. Any address is safe.
[[gnu::always_inline]] inline void prefetch_beyond(const void* object, std::ptrdiff_t bytes) {
  __builtin_prefetch(std::bit_cast<void*>(std::bit_cast<std::intptr_t>(object) + bytes));
}

constexpr std::size_t round_up(std::size_t value, std::size_t power_of_two) {
  return (value + power_of_two - 1) & ~(power_of_two - 1);
}

}  // namespace tick::detail
