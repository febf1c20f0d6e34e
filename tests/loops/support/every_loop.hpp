// Each loop with each choice, compiled once for all the tests.
#pragma once

#include <vector>

#include <tick/detail/timers/lists.hpp>
#include <tick/testing/any_loop.hpp>

namespace tick::testing {

const std::vector<LoopMaker>& virtual_time_loops();
/// Those of them whose jobs or timers are not the default's.
std::vector<LoopMaker> loops_on_other_policies();
/// No queue has a part in waiting, so these are all on the ring.
const std::vector<LoopMaker>& real_time_loops();

/// For tests in which no queue has a part.
inline std::vector<LoopMaker> ring_only(std::vector<LoopMaker> makers) {
  std::erase_if(makers, [](const LoopMaker& maker) { return !maker.traits.is_default; });
  return makers;
}

/// Makes a loop treat its timers as it does very many, until it is trimmed.
inline void grow_timer_storage(AnyLoop& loop) {
  std::vector<Ticket> ballast(detail::cached_timers + 1);
  for (Ticket& timer : ballast) timer = loop.set_plain_timeout({}, std::chrono::hours(1));
  for (const Ticket& timer : ballast) loop.clear(timer);
}

}  // namespace tick::testing
