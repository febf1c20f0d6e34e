// Makes the tests' loops from the one list of choices.
#pragma once

#include <concepts>
#include <string>
#include <vector>

#include <tick/testing/loop_adapter.hpp>

#include "matrix.hpp"

namespace tick::testing {

namespace matrix = tickbench::matrix;

/// Adds all three loops with these choices.
template <LoopClock Clock, TaskQueue Queue, LoopPolicies Others = Policies<>>
void add_loops(std::vector<LoopMaker>& all, std::string_view choices) {
  LoopTraits traits = traits_on<Queue>;
  traits.is_default &= std::same_as<Others, Policies<>>;
  traits.queues_jobs = Others::Jobs::go_through_queue;
  int variant = 0;  // The list has them in the enumeration's order.
  matrix::for_each(matrix::loops, [&]<class Loop>(std::string_view name) {
    all.push_back(
        maker_of<typename Loop::template With<Queue, Clock, LaneInbox, NoObserver, Others>>(
            std::string(name) + "_" + std::string(choices), static_cast<Variant>(variant++),
            traits));
  });
}

/// Jobs and timers have nothing to do with each other, so one loop can try a choice of each.
template <LoopClock Clock>
void add_loops_on_other_policies(std::vector<LoopMaker>& all) {
  matrix::for_each_other(matrix::timer_orders, [&]<class Order>(std::string_view order) {
    add_loops<Clock, RingQueue, Policies<QueuedJobs, Order>>(all, "queued_" + std::string(order));
  });
}

}  // namespace tick::testing
