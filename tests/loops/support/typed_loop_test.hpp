// The fixture of tests that need a loop's own type.
#pragma once

#include <gtest/gtest.h>

#include <concepts>
#include <cstdint>

#include <tick/clock.hpp>
#include <tick/testing/probes.hpp>

namespace tick::testing {

template <std::default_initializable Loop>
class TypedLoopTest : public ::testing::Test, public TimedNotes {
 public:
  Loop loop;

 private:
  std::int64_t time_for_notes() override { return loop.clock().now() / 1ms; }
  void run_loop() override { loop.run(); }
};

}  // namespace tick::testing
