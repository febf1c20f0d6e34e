// The kinds of task that a browser loop chooses between.
#pragma once

#include <cstdint>

namespace tick {

/// In their default order of priority, highest first.
enum class TaskSource : std::uint8_t {
  user_interaction,
  message,
  dom_manipulation,
  networking,
  history,
  timer,
};

}  // namespace tick
