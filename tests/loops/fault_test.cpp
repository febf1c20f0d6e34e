// Callbacks that throw, destructors that schedule, stale handles, misuse and endless chains.
#include <cmath>
#include <limits>
#include <thread>

#include <tick/testing/loop_fixture.hpp>

#include "support/every_loop.hpp"

namespace tick::testing {
namespace {

class Fault : public LoopTest {};
TICK_RUN_ON(, Fault, virtual_time_loops());

TEST_P(Fault, UnhandledThrowLeavesRunAndTheNextRunGoesOn) {
  for (const Way way : all_ways) {
    for (int count = 0; count < 5; ++count) loop.schedule(way, census.closure());
    loop.schedule(way, [share = census.share()] { throw Boom(); });
    for (int count = 0; count < 4; ++count) loop.schedule(way, census.closure());
    const int before = census.runs();
    EXPECT_THROW(loop.run(), Boom) << way;
    EXPECT_LT(census.runs() - before, 9) << way;
    loop.run();
    EXPECT_EQ(census.runs() - before, 9) << way;
    EXPECT_EQ(census.alive(), 0) << way;
  }
}

TEST_P(Fault, OrderAfterALeavingThrowIsThatOfNoThrow) {
  const auto order = [&](Way thrower, bool throws) {
    const auto fresh = GetParam().make({});
    for (const Way way : all_ways) {
      for (const std::string place : {"a", "b", "c"}) {
        fresh->schedule(way, [&, way, place] {
          write(::testing::PrintToString(way) + place);
          if (place != "b") return;
          fresh->schedule(Way::task, note("nested"));
          if (throws && way == thrower) throw Boom();
        });
      }
    }
    if (throws) {
      EXPECT_THROW(fresh->run(), Boom);
    }
    fresh->run();
    return notes();
  };
  for (const Way way : all_ways) EXPECT_EQ(order(way, true), order(way, false)) << way;
}

TEST_P(Fault, ThrowFromAMicrotaskLeavesTicksAndMicrotasksInOrder) {
  loop.schedule(Way::microtask, [&] {
    loop.schedule(Way::tick, note("tick"));
    throw Boom();
  });
  loop.schedule(Way::microtask, note("rest"));
  EXPECT_THROW(loop.run(), Boom);
  EXPECT_EQ(run(), "rest tick");

  loop.schedule(Way::microtask, [] { throw Boom(); });
  EXPECT_THROW(loop.run(), Boom);
  loop.schedule(Way::tick, note("tick"));
  loop.schedule(Way::microtask, note("microtask"));
  EXPECT_EQ(run(), "tick microtask");
}

TEST_P(Fault, UnhandledRejectionLeavesRunOnce) {
  common.reject(Boom());
  loop.set_timeout(note("timer"), 5ms);
  EXPECT_THROW(loop.run(), Boom);
  EXPECT_EQ(run(), "timer");
}

TEST_P(Fault, HandlerMayThrowOrReplaceItself) {
  common.on_uncaught_exception([&, word = std::string(40, 'x')](const std::exception_ptr&) {
    common.on_uncaught_exception(note_error());
    throw std::runtime_error(word);
  });
  for (int count = 0; count < 2; ++count) loop.schedule(Way::task, [] { throw Boom(); });
  EXPECT_THROW(loop.run(), std::runtime_error);
  EXPECT_EQ(run(), "boom");
}

TEST_P(Fault, ThrowingClosureConstructorChangesNothing) {
  const std::function<void()> thrower = OnCopy([share = census.share()] { throw Boom(); });
  for (const Way way : all_ways) {
    EXPECT_THROW(loop.schedule_copy(way, thrower), Boom) << way;
    EXPECT_FALSE(loop.run_once()) << way;
    const Ticket kept = loop.schedule(way, note("kept"));
    EXPECT_THROW(loop.schedule_copy(way, thrower), Boom) << way;
    loop.set_referenced(kept, true);
    EXPECT_EQ(run(), "kept") << way;
  }
  EXPECT_EQ(census.alive(), 1);
}

TEST_P(Fault, ClosureConstructorMaySchedule) {
  for (const Way way : clearable_ways) {
    const std::function<void()> outer = OnCopy([&] { loop.schedule(way, note("inner")); });
    loop.clear(loop.schedule_copy(way, outer));
    EXPECT_EQ(run(), "inner") << way;
  }
}

TEST_P(Fault, ClosureConstructorMayScheduleAndThenThrow) {
  const std::function<void()> outer = OnCopy([&] {
    loop.clear(loop.schedule(Way::batched, note("cleared")));
    loop.schedule(Way::batched, note("inner"));
    throw Boom();
  });
  for (int round = 0; round < 2; ++round) {
    loop.schedule(Way::batched, note("before"));
    EXPECT_THROW(loop.schedule_copy(Way::batched, outer), Boom);
    loop.schedule(Way::batched, note("after"));
    EXPECT_EQ(loop.stats().tasks, 3U);
    EXPECT_EQ(run(), "before inner after");
  }
}

TEST_P(Fault, ClosureDestructorMayScheduleAndClear) {
  for (const Way first : all_ways) {
    for (const Way second : all_ways) {
      const Ticket victim = loop.set_timeout(note("victim"), 1h);
      loop.schedule(first, on_destroy([&] {
                      loop.clear(victim);
                      loop.schedule(second, note("scheduled"));
                    }));
      EXPECT_EQ(run(), "scheduled") << first << " then " << second;
    }
  }
}

TEST_P(Fault, WorkFromAClearedClosuresDestructorRunsBeforeTheLoopEnds) {
  for (const Way first : clearable_ways) {
    for (const Way second : all_ways) {
      loop.clear(loop.schedule(first, on_destroy([&] { loop.schedule(second, note("ran")); })));
      EXPECT_EQ(run(), "ran") << first << " then " << second;
    }
  }
}

TEST_P(Fault, MicrotaskFromADestructorDoesNotWaitOutASleep) {
  for (const bool cleared : {false, true}) {
    Instant queued{}, ran = Instant::max();
    const Ticket ticket = loop.schedule(cleared ? Way::batched : Way::timeout, on_destroy([&] {
                                          queued = loop.now();
                                          loop.schedule(Way::microtask, [&] { ran = loop.now(); });
                                        }));
    if (cleared) loop.clear(ticket);
    loop.schedule(Way::io, [] {});  // So that the first turn does not sleep.
    loop.set_timeout([] {}, 1s);
    loop.set_timeout([] {}, 2s);
    loop.run();
    EXPECT_EQ(ran, queued) << cleared;
  }
}

TEST_P(Fault, MicrotaskFromATimersDestructorComesBeforeTheNextTask) {
  const auto queue_both = [&] {
    loop.schedule(Way::task, note("task"));
    loop.schedule(Way::microtask, note("microtask"));
  };
  loop.schedule(Way::timeout, on_destroy(queue_both));
  EXPECT_EQ(run(), "microtask task");
}

TEST_P(Fault, StaleHandleMissesWhateverTookItsSlot) {
  for (const Way way : clearable_ways) {
    const Ticket stale = loop.schedule(way, [] {});
    loop.run();
    for (int reuse = 0; reuse < 3000; ++reuse) {
      loop.schedule(way, census.closure());
      loop.clear(stale);
      loop.set_referenced(stale, false);
      loop.refresh(stale);
      ASSERT_FALSE(loop.pending(stale));
      loop.run();
    }
  }
  EXPECT_EQ(census.runs(), 6000);
}

// Billions of reuses take minutes, so this makes the handles that they would leave behind.
TEST_P(Fault, HandleFromBillionsOfReusesAgoIsHarmless) {
  const Ticket timer = loop.set_timeout(note("timer"), 1s);
  const Ticket batched = loop.schedule(Way::batched, note("batched"));
  const std::uint64_t step = loop.set_timeout([] {}, 1s).timer.id - timer.timer.id;
  for (int bits = 16; bits <= 52; ++bits) {
    Ticket old{batched.batched - (std::uint64_t{1} << bits), timer.timer};
    old.timer.id -= step << bits;
    loop.clear(old);
  }
  EXPECT_EQ(run(), "batched timer");
}

TEST_P(Fault, HandleOfAnotherLoopIsHarmless) {
  const auto other = GetParam().make({});
  for (const Way way : clearable_ways) {
    loop.schedule(way, note("mine"));
    loop.clear(other->schedule(way, [] {}));
    EXPECT_EQ(run(), "mine") << way;
  }
}

TEST_P(Fault, DestroyingTheLoopFreesWhatIsPendingAndRunsNothing) {
  const auto schedule_everything = [&] {
    for (const Way way : all_ways) loop.schedule(way, census.closure());
    loop.set_interval(census.closure(), 1ms);
    loop.remote(1).post(census.closure());
    common.resolve().then(census.closure());
    common.reject(Boom());
    const auto [promise, resolver] = common.with_resolvers<int>();
    loop.await(promise, [cycle = resolver, count = census.closure()] { count(); });
    common.on_stall(1s, [share = census.share()](const Stats&) {});
  };
  schedule_everything();
  for (const Way way : all_ways) loop.schedule(way, on_destroy(schedule_everything));
  owner.reset();
  EXPECT_EQ(census.alive(), 0);
  EXPECT_EQ(census.runs(), 0);
}

TEST_P(Fault, PromiseResolverCoroutineAndRemoteOutliveTheLoop) {
  {
    const auto [promise, resolver] = common.with_resolvers<int>();
    const Promise<int> coroutine = loop.await(promise, census.closure());
    const auto settled = common.resolve(census.share());
    const Remote remote = loop.remote(1);
    owner.reset();
    resolver.resolve(1);
    EXPECT_EQ(promise.status(), PromiseStatus::abandoned);
    EXPECT_EQ(coroutine.status(), PromiseStatus::abandoned);
    EXPECT_EQ(settled.then(census.closure()).status(), PromiseStatus::abandoned);
    EXPECT_FALSE(remote.post(census.closure()));

    const auto next = GetParam().make({});
    const Promise<int> waiter = next->await(promise, census.closure());
    next->run();
    EXPECT_EQ(waiter.status(), PromiseStatus::abandoned);
  }
  EXPECT_EQ(census.alive(), 0);
  EXPECT_EQ(census.runs(), 0);
}

TEST_P(Fault, OddDelayIsRoundedUpOrRefused) {
  using Limits = std::numeric_limits<double>;
  const auto waited = [&](Milliseconds delay) {
    const Instant start = loop.now();
    Instant end = Instant::max();
    loop.set_timeout([&] { end = loop.now(); }, delay);
    loop.run();
    return end - start;
  };
  for (const double ms : {0.0, -1.0, Limits::quiet_NaN(), Limits::lowest()}) {
    EXPECT_EQ(waited(Milliseconds(ms)), is(Variant::browser) ? 0ms : 1ms) << ms;
  }
  EXPECT_EQ(waited(1ns), 1ms);
  EXPECT_EQ(waited(1900us), 2ms);
  EXPECT_EQ(waited(3ms + 1ns), 4ms);
  EXPECT_EQ(waited(1.1s), 1100ms);
  EXPECT_EQ(waited(std::chrono::days(30)), std::chrono::days(30));
  EXPECT_EQ(waited(longest_delay), longest_delay);
  for (const Milliseconds delay : {Milliseconds(longest_delay + 1ms), Milliseconds(INFINITY),
                                   Milliseconds(std::chrono::hours::max())}) {
    EXPECT_THROW(loop.set_timeout(census.closure(), delay), std::out_of_range);
    EXPECT_THROW(loop.set_interval(census.closure(), delay), std::out_of_range);
  }
  EXPECT_EQ(census.alive(), 0);

  loop.set_timeout(note("timer"), 1h);
  EXPECT_TRUE(loop.run_for(Milliseconds(Limits::quiet_NaN())));
  EXPECT_TRUE(loop.run_for(std::chrono::hours::min()));
  EXPECT_FALSE(loop.run_for(std::chrono::hours::max()));
  EXPECT_EQ(notes(), "timer");
}

TEST_P(Fault, RunFromACallbackIsAClearError) {
  for (const Way way : all_ways) {
    loop.schedule(way, [&] {
      loop.schedule(Way::task, note("later"));
      EXPECT_THROW(loop.run_once(), std::logic_error);
      try {
        loop.run();
      } catch (const std::logic_error& error) {
        write(std::string_view(error.what()).find("already running") != std::string_view::npos
                  ? "refused"
                  : error.what());
      }
    });
    EXPECT_EQ(run(), "refused later") << way;
  }
}

#ifndef NDEBUG
TEST_P(Fault, DebugBuildCatchesTheWrongThread) {
  for (const Way way : {Way::tick, Way::batched, Way::timeout}) {
    EXPECT_DEATH(std::jthread([&] { loop.schedule(way, [] {}); }), "wrong thread") << way;
  }
  const auto pair = common.with_resolvers();
  EXPECT_DEATH(std::jthread([&] { pair.resolver.resolve(); }), "wrong thread");
  EXPECT_DEATH(std::jthread([&] { pair.resolver.reject(Boom()); }), "wrong thread");
  EXPECT_DEATH(std::jthread([&] { pair.promise.then([] {}); }), "wrong thread");
  EXPECT_DEATH(std::jthread([&] { common.resolve(); }), "wrong thread");
}
#endif

class EndlessChain : public LoopTest {
 protected:
  void expect_stoppable(const std::function<void(const std::function<void()>&)>& queue) {
    bool endless = true;
    int links = 0;
    const std::function<void()> link = [&] { ++links, endless ? queue(link) : write("end"); };
    queue(link);
    loop.set_timeout(note("timer"), 1ms);
    loop.spend(5ms);
    common.on_stall(200us, [&](const Stats& stats) {
      EXPECT_GE(stats.stalled_for, 200us);
      EXPECT_EQ(stats.ticks + stats.microtasks, 1U);
      EXPECT_EQ(stats.timers, 1U);
      EXPECT_EQ(stats.loop_delay, 4ms);
      common.stop();
    });
    EXPECT_EQ(run(), "");
    EXPECT_GT(links, 0);

    common.on_stall(200us, [](const Stats&) { throw Boom(); });
    EXPECT_THROW(loop.run(), Boom);
    common.on_stall({}, {});
    endless = false;
    EXPECT_EQ(run(), "end timer");
  }
};
TICK_RUN_ON(, EndlessChain, virtual_time_loops());

TEST_P(EndlessChain, OfTicksCanBeStoppedAndResumed) {
  expect_stoppable([&](const auto& link) { loop.schedule(Way::tick, link); });
}

TEST_P(EndlessChain, OfMicrotasksCanBeStoppedAndResumed) {
  expect_stoppable([&](const auto& link) { loop.schedule(Way::microtask, link); });
}

TEST_P(EndlessChain, OfPromiseJobsCanBeStoppedAndResumed) {
  expect_stoppable([&](const auto& link) { common.resolve().then(link); });
}

TEST_P(EndlessChain, OfTasksLetsTimersRun) {
  bool fired = false;
  const std::function<void()> link = [&] {
    loop.spend(1ms);
    if (!fired && loop.now() < 1s) loop.schedule(Way::task, link);
  };
  loop.schedule(Way::task, link);
  loop.set_timeout([&] { fired = true; }, 10ms);
  loop.run();
  EXPECT_LT(loop.now(), 100ms);
}

}  // namespace
}  // namespace tick::testing
