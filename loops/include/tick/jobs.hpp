// Where promise jobs wait. The order is the same either way.
#pragma once

#include <concepts>

namespace tick {

template <class J>
concept JobPolicy = requires {
  { J::go_through_queue } -> std::convertible_to<bool>;
};

/// In a list of their own, whose nodes are the promises themselves.
struct ListedJobs {
  static constexpr bool go_through_queue = false;
};

/// Each as a task in the loop's Queue, as a queue_microtask callback is.
struct QueuedJobs {
  static constexpr bool go_through_queue = true;
};

}  // namespace tick
