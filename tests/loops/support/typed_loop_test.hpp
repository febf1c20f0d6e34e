// The fixture of tests that need a loop's own type.
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <string>

#include <tick/clock.hpp>
#include <tick/testing/probes.hpp>

namespace tick::testing {

using namespace std::chrono_literals;

template <std::default_initializable Loop>
class TypedLoopTest : public ::testing::Test, public Notes {
 public:
  /// Notes "word@milliseconds".
  std::function<void()> note_time(const std::string& word) {
    return [this, word] { write(word + "@" + std::to_string(loop.clock().now() / 1ms)); };
  }

  /// Runs the loop, and returns what was noted.
  std::string run() {
    loop.run();
    return notes();
  }

  Loop loop;
};

}  // namespace tick::testing
