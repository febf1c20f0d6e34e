#include <tick/testing/loop_contract.hpp>
#include <tick/testing/loop_scheduler.hpp>
#include <tick/testing/scheduler_suite.hpp>

#include "support/every_loop.hpp"

namespace tick::testing {

TICK_RUN_ON(, LoopContract, virtual_time_loops());
TICK_RUN_ON(, SchedulerContract, as_schedulers(virtual_time_loops()));

}  // namespace tick::testing
