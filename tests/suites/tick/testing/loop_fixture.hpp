// The fixture of tests that run on several loops.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <string>

#include <tick/testing/any_loop.hpp>
#include <tick/testing/probes.hpp>
#include <tick/testing/run_on.hpp>

namespace tick::testing {

class LoopTest : public ::testing::TestWithParam<LoopMaker>, public TimedNotes {
 protected:
  bool is(Variant variant) const { return GetParam().variant == variant; }
  const LoopTraits& traits() const { return GetParam().traits; }

  /// Notes "1" to "count", each from a job queued by the one before: a ruler for counting jobs.
  void count_jobs(int count) {
    Promise<void> chain = common.resolve();
    for (int job = 1; job <= count; ++job) chain = chain.then(note(std::to_string(job)));
  }

  void note_errors() {
    common.on_uncaught_exception(note_error("uncaught:"));
    common.on_unhandled_rejection(note_error("unhandled:"));
  }

  Census census;
  std::unique_ptr<AnyLoop> owner = GetParam().make(GetParam().options);
  AnyLoop& loop = *owner;
  AnyLoop::Common& common = loop.common();

 private:
  std::int64_t time_for_notes() override { return loop.now() / 1ms; }
  void run_loop() override { loop.run(); }
};

}  // namespace tick::testing
