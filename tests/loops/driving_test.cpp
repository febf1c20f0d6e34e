// Running a loop a piece at a time, as from inside someone else's.
#include <tick/testing/loop_fixture.hpp>

#include "support/every_loop.hpp"

namespace tick::testing {
namespace {

class Driving : public LoopTest {};
TICK_RUN_ON(, Driving, virtual_time_loops());

TEST_P(Driving, RunOnceTakesOneTurnAndSaysWhetherWorkIsLeft) {
  EXPECT_FALSE(loop.run_once());
  loop.schedule(Way::task, [&] {
    loop.schedule(Way::microtask, note("job"));
    loop.schedule(Way::task, note("next"));
  });
  EXPECT_TRUE(loop.run_once());
  EXPECT_EQ(notes(), "job");
  EXPECT_FALSE(loop.run_once());
  EXPECT_EQ(notes(), "next");
  EXPECT_EQ(loop.stats().turns, 2U);
}

TEST_P(Driving, RunOnceSleepsButRunForZeroDoesNot) {
  loop.set_timeout([] {}, 10ms);
  EXPECT_TRUE(loop.run_for(0ms));
  EXPECT_EQ(loop.now(), 0ms);
  loop.run_once();
  EXPECT_EQ(loop.now(), 10ms);
}

TEST_P(Driving, RunForEndsAtItsTimeOrWithTheWork) {
  const Ticket interval = loop.set_interval(note_time(""), 10ms);
  EXPECT_TRUE(loop.run_for(25ms));
  EXPECT_EQ(loop.now(), 25ms);
  EXPECT_TRUE(loop.run_for(10ms));
  loop.set_timeout([&] { loop.clear(interval); }, 7ms);
  EXPECT_FALSE(loop.run_for(1h));
  EXPECT_EQ(notes(), "@10 @20 @30 @40");
  EXPECT_EQ(loop.now(), 42ms);
}

TEST_P(Driving, StopEndsThisRunWithoutSleepingAndKeepsTheWork) {
  for (const Way way : {Way::microtask, Way::task, Way::io, Way::timeout}) {
    const Instant start = loop.now();
    loop.set_timeout(note("timer"), 1s);
    loop.schedule(way, [&] { common.stop(); });
    EXPECT_EQ(run(), "") << way;
    EXPECT_LT(loop.now() - start, 1s) << way;
    EXPECT_EQ(run(), "timer") << way;
  }
}

TEST_P(Driving, StatsCountWhatIsPendingAndHowLateTheLoopIs) {
  for (const Way way : all_ways) loop.schedule(way, [] {});
  common.resolve().then([] {});
  loop.schedule(Way::microtask, [] {});
  for (const Way way : clearable_ways) loop.clear(loop.schedule(way, [] {}));
  loop.spend(8ms);
  const Stats stats = loop.stats();
  EXPECT_EQ(stats.ticks + stats.microtasks, 4U);
  EXPECT_EQ(stats.tasks, 4U);
  EXPECT_EQ(stats.timers, 1U);
  EXPECT_EQ(stats.loop_delay, is(Variant::browser) ? 8ms : 7ms);
}

TEST_P(Driving, TrimFromAnyCallbackLosesNothing) {
  for (const Way way : all_ways) {
    for (int count = 0; count < 1000; ++count) {
      loop.schedule(way, [&, count, counted = census.closure()] {
        if (count % 333 == 0) loop.trim();
        counted();
      });
    }
  }
  loop.run();
  EXPECT_EQ(census.runs(), 7000);
}

TEST_P(Driving, RunOnceThatRanSomethingDoesNotGoOnToSleep) {
  loop.set_timeout([] {}, 1h);
  const auto expect_no_sleep = [&](const std::function<void(std::function<void()>)>& queue) {
    bool done = false;
    queue([&] { done = true; });
    loop.spend(1ms);
    const Instant before = loop.now();
    while (!done) loop.run_once();
    EXPECT_EQ(loop.now(), before);
  };
  for (const Way way :
       {Way::timeout, Way::microtask, Way::tick, Way::task, Way::io, Way::timeout}) {
    expect_no_sleep([&](auto finish) { loop.schedule(way, finish); });
  }
  expect_no_sleep([&](auto finish) { common.resolve().then(finish); });
}

TEST_P(Driving, EachTaskOfAChainHasATurn) {
  int left = 100;
  const std::function<void()> link = [&] {
    if (--left > 0) loop.schedule(Way::task, link);
  };
  loop.schedule(Way::task, link);
  loop.run();
  EXPECT_EQ(loop.stats().turns, 100U);
}

TEST_P(Driving, NextDeadlineLetsAnotherLoopDoTheWaiting) {
  EXPECT_EQ(loop.next_deadline(), std::nullopt);
  for (const Way way : all_ways) loop.schedule(way, census.closure());
  loop.clear(loop.set_timeout(note("cleared"), 3ms));
  loop.set_timeout([&] { note_time("slow")(), loop.spend(4ms); }, 20ms);
  loop.set_timeout(note_time("timer"), 30ms);
  int turns = 0;
  for (; const auto due = loop.next_deadline(); ++turns) {
    ASSERT_LT(turns, 20);
    loop.spend(*due - loop.now());
    loop.run_for(0ms);
  }
  EXPECT_EQ(census.runs(), 7);
  EXPECT_EQ(notes(), "slow@20 timer@30");
  EXPECT_FALSE(loop.alive());
}

TEST_P(Driving, NextDeadlineIsNowWhileAJobOrAnInterruptedPhaseWaits) {
  loop.set_timeout([] {}, 1h);
  EXPECT_TRUE(loop.alive());
  EXPECT_EQ(loop.next_deadline(), 1h);
  common.resolve().then([&] { loop.schedule(Way::task, [] { throw Boom(); }); });
  EXPECT_EQ(loop.next_deadline(), 0ms);
  EXPECT_THROW(loop.run_for(0ms), Boom);
  EXPECT_EQ(loop.next_deadline(), 0ms);
}

TEST_P(Driving, LoadIsMeasuredOnlyWhenAskedFor) {
  EXPECT_FALSE(loop.stats().load);
  loop.measure_load(true);
  loop.spend(1s);  // Outside any run.
  loop.schedule(Way::task, [&] {
    loop.spend(20ms);
    loop.set_timeout([] {}, 80ms);
  });
  loop.run();
  const Load load = loop.stats().load.value();
  EXPECT_EQ(load.busy, 20ms);
  EXPECT_EQ(load.idle, 80ms);
  EXPECT_DOUBLE_EQ(load.utilisation(), 0.2);
  EXPECT_EQ(load.delay.count(), 100U);
  EXPECT_EQ(load.delay.percentile(80), 0ms);
  EXPECT_GE(load.delay.percentile(90), 10ms);
  EXPECT_LE(load.delay.percentile(90), 10ms * 9 / 8);
  EXPECT_EQ(load.delay.percentile(100), 20ms);
  loop.measure_load(false);
  EXPECT_FALSE(loop.stats().load);
}

TEST_P(Driving, AfterMicrotasksComesLastInItsCheckpointAndSurvivesAThrow) {
  loop.schedule(Way::task, [&] {
    loop.after_microtasks([&] { write("end"), loop.schedule(Way::microtask, note("more")); });
    loop.schedule(Way::microtask, [&] { loop.schedule(Way::tick, note("tick")); });
  });
  loop.schedule(Way::timeout, note("timer"));
  EXPECT_EQ(run(), "tick end more timer");

  loop.after_microtasks([] { throw Boom(); });
  loop.after_microtasks(note("second"));
  EXPECT_THROW(loop.run(), Boom);
  EXPECT_EQ(run(), "second");
  loop.after_microtasks(census.closure());
  owner.reset();
  EXPECT_EQ(census.alive(), 0);
}

}  // namespace
}  // namespace tick::testing
