// The rows of tickbench-tick, in several files so that they compile side by side. Each row names
// the choice that it measures, so a workload runs on no subject that would repeat another's code.
#pragma once

#include <string>
#include <string_view>

#include <tick/node_loop.hpp>

namespace tickbench {

template <tick::TaskQueue Queue, tick::LoopPolicies Policies>
using NodeLoopWith = tick::NodeLoop<Queue, tick::SteadyClock, tick::NodeDelay, tick::LaneInbox,
                                    tick::NoObserver, Policies>;

/// Such as `tick.node.ring`.
inline std::string subject_name(std::string_view family, std::string_view choice) {
  return std::string("tick.").append(family).append(".").append(choice);
}

void add_default_loop();
void add_other_loops();
void add_queues_in_loops();
void add_bare_queues();
void add_job_policies();
void add_timer_orders();
void add_inboxes();
void add_options();

}  // namespace tickbench
