#pragma once

#include <gtest/gtest.h>

/// Runs a suite on a list of LoopMakers or SchedulerMakers, whichever its fixture takes.
#define TICK_RUN_ON(name, Suite, makers)                             \
  INSTANTIATE_TEST_SUITE_P(name, Suite, ::testing::ValuesIn(makers), \
                           ::testing::PrintToStringParamName())
