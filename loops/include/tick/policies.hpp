// The choices for the two APIs that need no queue: a loop's last template argument.
#pragma once

#include <concepts>

#include <tick/jobs.hpp>
#include <tick/timer_order.hpp>

namespace tick {

template <JobPolicy JobsType = ListedJobs, TimerOrder OrderType = LazyHeap>
struct Policies {
  using Jobs = JobsType;
  using Order = OrderType;
};

template <class P>
concept LoopPolicies = JobPolicy<typename P::Jobs> && TimerOrder<typename P::Order>;

}  // namespace tick
