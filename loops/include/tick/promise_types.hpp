// The plain types that go with promises.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <type_traits>

namespace tick {

enum class PromiseStatus : std::uint8_t { pending, fulfilled, rejected, abandoned };

/// Tells promises apart while they exist. A later promise may get the same id.
using PromiseId = const void*;

/// What a promise is rejected with when it is resolved with itself.
struct TypeError : std::logic_error {
  using std::logic_error::logic_error;
};

/// What a Promise<void> holds, where something must stand for it.
struct Unit {
  bool operator==(const Unit&) const = default;
};

template <class T>
concept PromiseValue = std::is_void_v<T> ||(std::is_object_v<T> && !std::is_const_v<T>);

template <PromiseValue T>
using ValueOf = std::conditional_t<std::is_void_v<T>, Unit, T>;

}  // namespace tick
