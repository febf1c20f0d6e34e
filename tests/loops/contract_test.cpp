#include <tick/testing/loop_contract.hpp>

#include "support/every_loop.hpp"

namespace tick::testing {

TICK_RUN_ON(, LoopContract, virtual_time_loops());

}  // namespace tick::testing
