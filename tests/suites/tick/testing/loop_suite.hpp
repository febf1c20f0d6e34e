// The ordering contract on all three loops over one queue. Include it in one source file, and there
// write
//   TICK_TEST_LOOPS(mine, MyQueue);
#pragma once

#include <tick/testing/loop_adapter.hpp>
#include <tick/testing/loop_contract.hpp>
#include <tick/testing/loop_scheduler.hpp>
#include <tick/testing/scheduler_suite.hpp>

/// At global scope, with a type that is named from there.
#define TICK_TEST_LOOPS(name, Queue)                                             \
  namespace tick::testing {                                                      \
  TICK_RUN_ON(name, LoopContract, loops_on<::Queue>(#name));                     \
  TICK_RUN_ON(name, SchedulerContract, as_schedulers(loops_on<::Queue>(#name))); \
  }                                                                              \
  static_assert(::tick::TaskQueue<::Queue>)
