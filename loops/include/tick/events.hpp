// What a descriptor can be watched for.
#pragma once

#include <cstdint>

namespace tick {

/// What a descriptor is ready for. An error or a hang-up counts as ready for whatever is watched.
enum class Events : std::uint8_t { none = 0, read = 1, write = 2, read_write = 3 };

constexpr Events operator|(Events one, Events other) {
  return static_cast<Events>(static_cast<int>(one) | static_cast<int>(other));
}
constexpr Events operator&(Events one, Events other) {
  return static_cast<Events>(static_cast<int>(one) & static_cast<int>(other));
}
constexpr bool has(Events events, Events wanted) { return (events & wanted) != Events::none; }

}  // namespace tick
