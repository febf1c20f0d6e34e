// g++ 12 destroys the members of a closure or aggregate that is written inside a co_await
// expression twice. Nothing can mend that, so the library's calls refuse it in two ways.
#pragma once

#include <type_traits>

#include <tick/detail/promise/closure_types.hpp>

namespace tick::detail {

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
inline constexpr bool compiler_destroys_twice = true;
#define TICK_REFUSED(message) [[gnu::error(message)]]
#else
inline constexpr bool compiler_destroys_twice = false;
#define TICK_REFUSED(message)
#endif

#define TICK_NAME_IT_FIRST                                                                     \
  "g++ 12 destroys the members of a closure or aggregate inside a co_await expression twice. " \
  "Name the promise first: `auto next = p.then(...); co_await next;`"

/// An argument that may be such a temporary, or hold one as a std::function does.
template <class A>
concept MayHoldTemporary =
    compiler_destroys_twice && !std::is_reference_v<A> && !std::is_trivially_destructible_v<A>;

template <class A>
concept MayBeDestroyedTwice = MayHoldTemporary<A> &&(std::is_aggregate_v<A> || is_closure<A>());

// The first way marks the type of a call's result, and co_await refuses the mark. That names the
// line, but the mark is lost when the promise goes into a vector or to a function.
// The second is a default argument that only the compiler's fault ever destroys.

template <bool Armed>
struct Tripwire {};

template <>
struct Tripwire<true> {
  Tripwire() {}  // NOLINT(modernize-use-equals-default): it must not be an aggregate.
  TICK_REFUSED(TICK_NAME_IT_FIRST) ~Tripwire();
};

template <class... Arguments>
union CoAwaitTrap {
  using Wire = Tripwire<(MayBeDestroyedTwice<Arguments> || ...)>;
  ~CoAwaitTrap() {}  // NOLINT(modernize-use-equals-default): the union forbids it.
  Wire wire;
};

/// The last parameter of a call that takes arguments of these types.
#define TICK_CO_AWAIT_TRAP(...)                       \
  const ::tick::detail::CoAwaitTrap<__VA_ARGS__>& = { \
      typename ::tick::detail::CoAwaitTrap<__VA_ARGS__>::Wire{}}

}  // namespace tick::detail
