// The fixture of tests that run on several loops.
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <memory>
#include <string>

#include <tick/testing/any_loop.hpp>
#include <tick/testing/probes.hpp>

namespace tick::testing {

using namespace std::chrono_literals;

class LoopTest : public ::testing::TestWithParam<LoopMaker>, public Notes {
 protected:
  bool is(Variant variant) const { return GetParam().variant == variant; }

  /// Notes "word@milliseconds".
  std::function<void()> note_time(const std::string& word) {
    return [this, word] { write(word + "@" + std::to_string(loop.now() / 1ms)); };
  }

  /// Notes "1" to "count", each from a job queued by the one before: a ruler for counting jobs.
  void count_jobs(int count) {
    Promise<void> chain = common.resolve();
    for (int job = 1; job <= count; ++job) chain = chain.then(note(std::to_string(job)));
  }

  void note_errors() {
    common.on_uncaught_exception(note_error("uncaught:"));
    common.on_unhandled_rejection(note_error("unhandled:"));
  }

  /// Runs the loop, and returns what was noted.
  std::string run() {
    loop.run();
    return notes();
  }

  Census census;
  std::unique_ptr<AnyLoop> owner = GetParam().make(GetParam().options);
  AnyLoop& loop = *owner;
  AnyLoop::Common& common = loop.common();
};

}  // namespace tick::testing

/// Runs a suite derived from LoopTest on a list of LoopMakers.
#define TICK_RUN_ON(name, Suite, makers)                             \
  INSTANTIATE_TEST_SUITE_P(name, Suite, ::testing::ValuesIn(makers), \
                           ::testing::PrintToStringParamName())
