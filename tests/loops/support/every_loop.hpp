// Each loop on each queue, compiled once for all the tests.
#pragma once

#include <vector>

#include <tick/testing/any_loop.hpp>

namespace tick::testing {

const std::vector<LoopMaker>& virtual_time_loops();
const std::vector<LoopMaker>& real_time_loops();

/// For tests in which no queue has a part.
inline std::vector<LoopMaker> ring_only(std::vector<LoopMaker> makers) {
  std::erase_if(makers, [](const LoopMaker& maker) { return !maker.name.ends_with("ring"); });
  return makers;
}

/// Makes a loop treat its timers as it does very many, until it is trimmed.
inline void grow_timer_storage(AnyLoop& loop) {
  std::vector<Ticket> ballast(70'000);
  for (Ticket& timer : ballast) timer = loop.set_plain_timeout({}, std::chrono::hours(1));
  for (const Ticket& timer : ballast) loop.clear(timer);
}

}  // namespace tick::testing
