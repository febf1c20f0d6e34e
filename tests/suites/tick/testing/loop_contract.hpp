// The rules of docs/ordering.md that hold on every loop and need its jobs and promises; the others
// are in scheduler_suite.hpp. Use it through loop_suite.hpp.
#pragma once

#include <vector>

#include <tick/testing/loop_fixture.hpp>

namespace tick::testing {

class LoopContract : public LoopTest {};

TEST_P(LoopContract, Rule1ExecutorIsAPlainCall) {
  common
      .promise([&](const Resolver<void>& resolver) {
        resolver.resolve();
        write("executor");
      })
      .then(note("then"));
  write("main");
  EXPECT_EQ(run(), "executor main then");
}

TEST_P(LoopContract, Rule2MicrotasksAndPromiseJobsShareOneFifo) {
  common.resolve().then(note("a")).then(note("e"));
  loop.schedule(Way::microtask, [&] {
    write("b");
    common.resolve().then(note("f"));
    loop.schedule(Way::microtask, note("g"));
  });
  common.resolve().then([&] {
    write("c");
    loop.schedule(Way::microtask, note("h"));
  });
  common.resolve().then(note("d")).then(note("i"));
  EXPECT_EQ(run(), "a b c d e f g h i");
}

TEST_P(LoopContract, Rule2MicrotaskFromAJobGoesBeforeLaterJobs) {
  common.resolve()
      .then([&] { loop.schedule(Way::microtask, note("microtask")); })
      .then(note("job"));
  EXPECT_EQ(run(), "microtask job");
}

TEST_P(LoopContract, Rule2CheckpointRunsAddedJobsHoweverLongThatTakes) {
  int left = 2000;
  const std::function<void()> link = [&] {
    loop.spend(1ms);
    loop.schedule(Way::microtask, --left > 0 ? link : note("last"));
  };
  loop.set_timeout(note("timer"), 1ms);
  loop.schedule(Way::microtask, link);
  EXPECT_EQ(run(), "last timer");
}

TEST_P(LoopContract, Rule3CheckpointFollowsMain) {
  for (const Way way : {Way::task, Way::io, Way::batched, Way::timeout, Way::late}) {
    loop.run([&] {
      loop.schedule(way, note("task"));
      loop.schedule(Way::microtask, note("job"));
      loop.spend(20ms);
    });
    EXPECT_EQ(notes(), "job task") << way;
  }
}

TEST_P(LoopContract, Rule3CheckpointComesBeforeAnotherKindOfTask) {
  for (const Way first : {Way::task, Way::io, Way::batched, Way::timeout, Way::late}) {
    for (const Way second : {Way::task, Way::io, Way::late}) {
      loop.schedule(first, [&] {
        loop.schedule(second, note("task"));
        loop.schedule(Way::microtask, note("job"));
      });
      EXPECT_EQ(run(), "job task") << first << " then " << second;
    }
  }
}

TEST_P(LoopContract, Rule3CheckpointComesBeforeSleep) {
  loop.set_timeout([&] { loop.schedule(Way::microtask, note_time("job")); }, 5ms);
  loop.set_timeout(note_time("timer"), 50ms);
  EXPECT_EQ(run(), "job@5 timer@50");
}

TEST_P(LoopContract, Rule7PromiseSettlesOnceAndCallsHandlersInOrder) {
  const auto [promise, resolver] = common.with_resolvers<int>();
  promise.then(note_value(), note_error());
  promise.then(note("second"));
  promise.then(note("third"));
  resolver.resolve(7);
  resolver.resolve(8);
  resolver.reject(Boom());
  EXPECT_EQ(run(), "7 second third");
}

TEST_P(LoopContract, Rule7LinkWithoutAFittingHandlerCostsItsJob) {
  common.reject(Boom()).then(note("skipped")).then(note("skipped")).catch_error(note_error());
  common.resolve().catch_error(note("skipped")).then(note("value"));
  count_jobs(3);
  EXPECT_EQ(run(), "1 value 2 boom 3");
}

TEST_P(LoopContract, Rule8AdoptionRunsAHandlerThird) {
  const auto [promise, resolver] = common.with_resolvers<void>();
  resolver.resolve(common.resolve());
  promise.then(note("resolved"));
  common.resolve().then([&] { return common.resolve(); }).then(note("returned"));
  count_jobs(4);
  EXPECT_EQ(run(), "1 2 resolved 3 returned 4");
}

TEST_P(LoopContract, Rule8ResolveOfAPromiseIsThatPromise) {
  const Promise<int> promise = common.resolve(1);
  EXPECT_EQ(common.resolve(promise).id(), promise.id());
}

TEST_P(LoopContract, Rule9FinallyTakesFourJobsAndPassesTheOutcomeOn) {
  common.resolve(7).finally(note("finally")).then(note_value());
  common.reject(Boom()).finally([] {}).catch_error(note_error());
  count_jobs(4);
  EXPECT_EQ(run(), "finally 1 2 3 7 boom 4");
}

TEST_P(LoopContract, Rule9CombinatorsTakeOneJob) {
  const std::vector inputs{common.resolve(1), common.resolve(2)};
  common.all(inputs).then(note("all"));
  common.race(inputs).then(note("race"));
  common.any(inputs).then(note("any"));
  common.all_settled(inputs).then(note("settled"));
  count_jobs(2);
  EXPECT_EQ(run(), "1 all race any settled 2");
}

TEST_P(LoopContract, Rule10ThrowEndsOnlyThatCallback) {
  note_errors();
  for (const Way way : fifo_ways) {
    loop.schedule(way, note("before"));
    loop.schedule(way, [] { throw Boom(); });
    loop.schedule(way, note("after"));
    EXPECT_EQ(run(), "before uncaught:boom after") << way;
  }
  loop.run([&] {
    loop.schedule(Way::task, note("task"));
    throw Boom("main");
  });
  EXPECT_EQ(notes(), "uncaught:main task");
}

TEST_P(LoopContract, Rule10RejectionsAreReportedOnceInOrderAfterTheCheckpoint) {
  note_errors();
  const auto [late, resolver] = common.with_resolvers<void>();
  const Promise<void> rescued = common.reject(Boom("rescued"));
  common.reject(Boom("first")).then(note("skipped"));
  common.resolve().then([&, second = resolver] { second.reject(Boom("second")); }).then([&] {
    rescued.catch_error(note_error());
  });
  EXPECT_EQ(run(), "rescued unhandled:first unhandled:second");
  EXPECT_EQ(run(), "");
}

TEST_P(LoopContract, CallbackScheduledByANoexceptConstructorGetsItsOwnHandle) {
  struct OnMove {
    explicit OnMove(const std::function<void(bool)>& tell) : told(tell) {}
    OnMove(OnMove&& other) noexcept : told(other.told) { told(true); }
    void operator()() const { told(false); }
    const std::function<void(bool)>& told;
  };
  for (int scheduling_move = 1; scheduling_move <= 4; ++scheduling_move) {
    int moves = 0;
    Ticket inner;
    const std::function<void(bool)> tell = [&](bool moved) {
      if (!moved) return write("outer");
      if (++moves == scheduling_move) inner = loop.schedule(Way::batched, note("inner"));
    };
    loop.schedule(Way::batched, OnMove(tell));
    loop.clear(inner);
    moves = scheduling_move;
    EXPECT_EQ(run(), "outer") << "move " << scheduling_move;
  }
}

}  // namespace tick::testing
