// Rules 1, 4, 5 and 6 of docs/ordering.md, which need only deferring and timers, for any
// scheduler. Derive from Scheduler, include this in one source file, and there write
//   TICK_TEST_SCHEDULER(mine, MyScheduler);
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <tick/testing/probes.hpp>
#include <tick/testing/run_on.hpp>
#include <tick/testing/scheduler.hpp>

namespace tick::testing {

class SchedulerContract : public ::testing::TestWithParam<SchedulerMaker>, public TimedNotes {
 protected:
  using Id = Scheduler::Id;

  /// A way to have a callback run once, as soon as may be.
  struct Call {
    const char* name;
    std::function<Id(Scheduler::Callback)> schedule;
  };

  std::vector<Call> calls() {
    return {{"defer", [&](auto callback) { return scheduler.defer(std::move(callback)); }},
            {"timeout", [&](auto callback) { return scheduler.set_timeout(callback, 0ms); }}};
  }

  std::vector<Call> clearable_calls() {
    std::vector<Call> clearable = calls();
    if (scheduler.defer([] {}) == Scheduler::no_id) clearable.erase(clearable.begin());
    scheduler.run();
    return clearable;
  }

  /// Runs what `script` sets up, and expects these notes, whose times are in steps. A step of a
  /// virtual clock is 1 ms. On a real one any callback may be late, so a run that differs is
  /// repeated with longer steps.
  void expect_timeline(const std::string& expected, const std::invocable auto& script) {
    std::string timeline;
    for (const auto length :
         scheduler.has_virtual_clock() ? std::vector{1ms} : std::vector{4ms, 16ms, 64ms, 256ms}) {
      step = length;
      start_ = scheduler.now();
      script();
      timeline = run();
      if (timeline == expected) break;
    }
    EXPECT_EQ(timeline, expected) << "in steps of " << step.count() << " ms";
  }

  /// Sets an interval of ten steps, which passes `callback` 1, 2 and so on, and ends after `last`.
  void repeat(int last, const std::function<void(int)>& callback) {
    runs_ = 0;
    const auto each_time = [this, last, callback] {
      if (++runs_ > last) throw std::logic_error("an interval ran after it was cleared");
      callback(runs_);
      if (runs_ == last) scheduler.clear(interval_);
    };
    interval_ = scheduler.set_interval(each_time, 10 * step);
  }

  std::int64_t time_for_notes() override {
    return std::llround((scheduler.now() - start_) / (1.0 * step));
  }

  std::unique_ptr<Scheduler> owner = GetParam().make();
  Scheduler& scheduler = *owner;
  Scheduler::Delay step{};

 private:
  void run_loop() override { scheduler.run(); }

  Scheduler::Time start_{};
  Id interval_ = Scheduler::no_id;
  int runs_ = 0;
};

TEST_P(SchedulerContract, Rule1SchedulingNeverRunsACallbackAtOnce) {
  for (const Call& call : calls()) {
    call.schedule([&] {
      call.schedule(note("inner"));
      write("outer");
    });
    write("main");
    EXPECT_EQ(run(), "main outer inner") << call.name;
  }
}

TEST_P(SchedulerContract, EachKindOfCallbackKeepsItsOrder) {
  for (const Call& call : calls()) {
    int next = 0;
    int runs = 0;
    for (int turn = 0; turn < 1000; ++turn) call.schedule([&, turn] { next += turn == runs++; });
    scheduler.run();
    EXPECT_EQ(next, 1000) << call.name;
    EXPECT_EQ(runs, 1000) << call.name;
  }
}

TEST_P(SchedulerContract, Rule4TimersRunByDeadlineThenInTheOrderSet) {
  expect_timeline("1a@10 1b@10 2a@20 2b@20 3a@30 3b@30", [&] {
    for (const char* name : {"3a", "1a", "2a", "1b", "3b", "2b"}) {
      scheduler.set_timeout(note_time(name), 10 * step * (name[0] - '0'));
    }
  });
}

TEST_P(SchedulerContract, Rule4TimerCountsFromItsCall) {
  expect_timeline("first@10 second@19", [&] {
    scheduler.set_timeout(note_time("first"), 10 * step);
    scheduler.spend(9 * step);
    scheduler.set_timeout(note_time("second"), 10 * step);
  });
}

TEST_P(SchedulerContract, Rule4TimerDoesNotRideAlongWithOneDueJustBefore) {
  expect_timeline("first@10 second@11", [&] {
    scheduler.set_timeout(note_time("first"), 10 * step);
    scheduler.spend(step);
    scheduler.set_timeout(note_time("second"), 10 * step);
  });
}

TEST_P(SchedulerContract, Rule4NoneOfManyTimersRunsEarly) {
  int runs = 0;
  int early = 0;
  int late = 0;
  for (int count = 0; count < 1000; ++count) {
    const auto delay = 1ms + count * 7919 % 613 * 1ms;
    const auto check = [&, deadline = scheduler.now() + delay] {
      ++runs;
      early += scheduler.now() < deadline;
      late += scheduler.now() > deadline;
    };
    const Id timer = scheduler.set_timeout(check, delay);
    if (count % 4 == 0) scheduler.clear(timer);
  }
  scheduler.run();
  EXPECT_EQ(runs, 750);
  EXPECT_EQ(early, 0);
  if (scheduler.has_virtual_clock()) {
    EXPECT_EQ(late, 0);
  }
}

TEST_P(SchedulerContract, Rule5ClearedCallbackNeverRunsEvenWhenDue) {
  for (const Call& call : clearable_calls()) {
    Id first{}, second{};
    first = call.schedule([&] { write("first"), scheduler.clear(second); });
    second = call.schedule([&] { write("second"), scheduler.clear(first); });
    call.schedule(note("third"));
    EXPECT_EQ(run(), "first third") << call.name;
  }
}

TEST_P(SchedulerContract, Rule5ClearingTwiceOrTooLateDoesNothing) {
  for (const Call& call : clearable_calls()) {
    const Id cleared = call.schedule(note("cleared"));
    scheduler.clear(cleared);
    Id spent{};
    spent =
        call.schedule([&, word = std::string(40, 'x')] { scheduler.clear(spent), write(word); });
    scheduler.clear(cleared);
    EXPECT_EQ(run(), std::string(40, 'x')) << call.name;
    call.schedule(note("later"));
    for (const Id stale : {cleared, spent, Scheduler::no_id}) scheduler.clear(stale);
    EXPECT_EQ(run(), "later") << call.name;
  }
}

TEST_P(SchedulerContract, Rule5ClearedTimerDoesNotKeepTheLoopAlive) {
  expect_timeline("end@0", [&] {
    scheduler.clear(scheduler.set_timeout(note("cleared"), 10 * step));
    scheduler.run();
    note_time("end")();
  });
}

TEST_P(SchedulerContract, Rule6IntervalIsQueuedAgainAfterItsCallback) {
  expect_timeline("interval@10 timeout@20 interval@20", [&] {
    repeat(2, [&](int number) {
      note_time("interval")();
      if (number == 1) scheduler.set_timeout(note_time("timeout"), 10 * step);
    });
  });
}

// Whether the second run comes at once, or a period after the first has ended, is not shared.
TEST_P(SchedulerContract, Rule6IntervalNeverMakesUpMissedRuns) {
  std::int64_t previous = 0;
  expect_timeline("10 10", [&] {
    repeat(4, [&](int number) {
      const std::int64_t gap = time_for_notes() - previous;
      previous += gap;
      if (number == 1) scheduler.spend(35 * step);
      if (number > 2) write(std::to_string(gap));
    });
  });
}

}  // namespace tick::testing

/// At global scope, with a type that is named from there.
#define TICK_TEST_SCHEDULER(name, Type)                                                         \
  namespace tick::testing {                                                                     \
  TICK_RUN_ON(name, SchedulerContract,                                                          \
              (std::vector{SchedulerMaker{#name, [] { return std::make_unique<::Type>(); }}})); \
  }                                                                                             \
  static_assert(std::derived_from<::Type, ::tick::testing::Scheduler>)
