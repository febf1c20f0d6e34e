// What BrowserLoop has beyond the shared contract.
#include <cmath>

#include <tick/browser_loop.hpp>
#include <tick/intrusive_queue.hpp>

#include "support/typed_loop_test.hpp"

namespace tick::testing {
namespace {

class Browser : public TypedLoopTest<BrowserLoop<RingQueue, VirtualClock>> {
 protected:
  Browser() { loop.set_frame_rate(50); }

  std::function<void()> note_with_microtask(const std::string& word) {
    return [this, word] { write(word), loop.queue_microtask(note("job")); };
  }

  /// Keeps a source busy for 1,000 tasks of 1 ms each.
  void flood(TaskSource source) {
    loop.queue_task(source, [this, source] {
      loop.clock().advance(1ms);
      if (++flooded < 1000) flood(source);
    });
  }

  int flooded = 0;
};

TEST_F(Browser, CheckpointFollowsEveryTaskEvenOneThatThrows) {
  loop.on_uncaught_exception(note_error());
  loop.post_message([&] { loop.queue_microtask(note("job")), throw Boom(); });
  loop.post_message(note_with_microtask("message"));
  for (const char* word : {"a", "b"}) loop.set_timeout(note_with_microtask(word));
  EXPECT_EQ(run(), "boom job message job a job b job");
}

TEST_F(Browser, SourcesGoByDefaultPriority) {
  loop.set_timeout(note("timer"));
  loop.queue_task(TaskSource::history, note("history"));
  loop.queue_task(TaskSource::networking, note("network"));
  loop.queue_task(TaskSource::dom_manipulation, note("dom"));
  loop.post_message(note("message"));
  loop.queue_task(TaskSource::user_interaction, note("input"));
  EXPECT_EQ(run(), "input message dom network history timer");
  EXPECT_THROW(loop.queue_task(TaskSource::timer, [] {}), std::invalid_argument);
}

TEST_F(Browser, PrioritiesCanBeSetAndEqualsTakeTurns) {
  loop.set_priority(TaskSource::timer, 100);
  loop.set_priority(TaskSource::history, 40);
  for (const std::string place : {"1", "2"}) {
    loop.post_message(note("m" + place));
    loop.queue_task(TaskSource::history, note("h" + place));
    loop.set_timeout(note("t" + place));
  }
  EXPECT_EQ(run(), "t1 t2 m1 h1 m2 h2");
}

TEST_F(Browser, BusySourceStarvesNoOtherAndNoFrame) {
  const auto in_time = [&] { write(flooded < 100 ? "ran" : "starved"); };
  flood(TaskSource::user_interaction);
  loop.post_message(in_time);
  loop.queue_task(TaskSource::history, in_time);
  loop.set_timeout(in_time, 5ms);
  loop.request_animation_frame(in_time);
  EXPECT_EQ(run(), "ran ran ran ran");
}

TEST_F(Browser, FrameRunsItsBatchWithCheckpointsAndOneTime) {
  loop.request_animation_frame([&] {
    loop.request_animation_frame(note_time("next"));
    loop.post_message(note("message"));
    loop.clock().advance(3ms);
    note_with_microtask("first")();
  });
  loop.cancel_animation_frame(loop.request_animation_frame(note("cancelled")));
  loop.request_animation_frame([&](Instant time) { write(std::to_string(time / 1ms)); });
  EXPECT_EQ(run(), "first job 20 message next@40");
}

TEST_F(Browser, FramesWaitWhileRenderingIsOff) {
  loop.set_frame_rate(0);
  loop.request_animation_frame(note_time("frame"));
  EXPECT_EQ(run(), "");
  loop.set_frame_rate(10);
  EXPECT_EQ(run(), "frame@100");
  for (const double rate : {-1.0, 1e9, std::nan("")}) {
    EXPECT_THROW(loop.set_frame_rate(rate), std::invalid_argument) << rate;
  }
}

TEST_F(Browser, IdleCallbackWaitsForTasksAndLearnsItsDeadline) {
  const auto note_deadline = [&](IdleDeadline deadline) {
    write("until" + std::to_string(deadline.end / 1ms) + (deadline.did_timeout ? "!" : ""));
  };
  loop.request_idle_callback([&](IdleDeadline deadline) {
    note_deadline(deadline);
    loop.request_idle_callback(note_deadline, 1s);
  });
  loop.cancel_idle_callback(loop.request_idle_callback(note("cancelled"), 1h));
  loop.post_message(note("message"));
  loop.set_timeout(note("timer"), 7ms);
  EXPECT_EQ(run(), "message until7 timer until57");
  EXPECT_EQ(loop.clock().now(), 7ms);
}

TEST_F(Browser, IdleCallbackOnABusyLoopRunsOnceAtItsTimeout) {
  flood(TaskSource::message);
  const auto check = [&](IdleDeadline deadline) {
    write(deadline.did_timeout && flooded >= 10 && flooded < 100 ? "timeout" : "wrong");
  };
  loop.request_idle_callback(check, 10ms);
  EXPECT_EQ(run(), "timeout");
}

TEST_F(Browser, MutationsAreDeliveredAsOneMicrotaskInTheOrderFirstChanged) {
  const MutationHandle one = loop.observe_mutations(note("one"));
  const MutationHandle two = loop.observe_mutations(note_with_microtask("two"));
  const MutationHandle gone = loop.observe_mutations(note("gone"));
  loop.queue_microtask(note("before"));
  loop.mutate(two);
  loop.queue_microtask(note("after"));
  for (const MutationHandle changed : {gone, one, two}) loop.mutate(changed);
  loop.clear(gone);
  EXPECT_EQ(run(), "before two one after job");
  loop.mutate(one);
  EXPECT_EQ(run(), "one");
}

TEST_F(Browser, ObserverThatThrowsCostsNoOtherItsCall) {
  loop.mutate(loop.observe_mutations([] { throw Boom(); }));
  loop.mutate(loop.observe_mutations(note("other")));
  EXPECT_THROW(loop.run(), Boom);
  EXPECT_EQ(run(), "other");
}

TEST_F(Browser, RejectionHandledBeforeItsReportIsNotReported) {
  loop.on_unhandled_rejection(note_error());
  const Promise<void> rescued = loop.reject(Boom("rescued"));
  loop.reject(Boom("lost"));
  loop.post_message([&] { rescued.catch_error(note("caught")); });
  EXPECT_EQ(run(), "caught lost");
}

TEST_F(Browser, EqualDeadlinesRunInTheOrderSet) {
  for (const auto delay : {9ms, 6ms, 3ms}) {
    loop.set_timeout(note_time(std::to_string(delay.count())), delay);
    loop.clock().advance(3ms);
  }
  EXPECT_EQ(run(), "9@9 6@9 3@9");
}

TEST_F(Browser, IntervalIsClampedLikeNestedTimeoutsAndAMessageResetsTheLevel) {
  TimerHandle interval;
  int runs = 0;
  interval = loop.set_interval([&] {
    note_time("")();
    if (++runs < 8) return;
    loop.clear(interval);
    loop.post_message([&] { loop.set_timeout(note_time("reset")); });
  });
  EXPECT_EQ(run(), "@0 @0 @0 @0 @0 @0 @4 @8 reset@8");
}

TEST_F(Browser, EachTaskHasATurnOfItsOwn) {
  const auto note_turn = [&] { write(std::to_string(loop.stats().turns)); };
  for (int count = 0; count < 3; ++count) {
    loop.post_message(note_turn);
    loop.set_timeout(note_turn);
    loop.request_idle_callback(note_turn);
  }
  EXPECT_EQ(run(), "1 2 3 4 5 6 7 8 9");
}

TEST_F(Browser, IdleDeadlineFollowsTheTimersAndFramesOfTheMoment) {
  const auto note_left = [&](const IdleDeadline& deadline) {
    write(std::to_string(deadline.time_remaining() / 1ms));
  };
  loop.request_idle_callback([&](const IdleDeadline& deadline) {
    note_left(deadline);
    loop.request_animation_frame(note_time("frame"));
    note_left(deadline);
    loop.clear(loop.set_timeout([] {}, 2ms));
    note_left(deadline);
    loop.set_timeout(note_time("timer"), 5ms);
  });
  for (int count = 0; count < 3; ++count) {
    loop.request_idle_callback([&](const IdleDeadline& deadline) {
      loop.clock().advance(deadline.end - loop.clock().now());
      note_left(deadline);
    });
  }
  EXPECT_EQ(run(), "50 20 20 0 timer@5 0 frame@20 0");
  EXPECT_EQ(loop.clock().now(), 50ms);
}

TEST_F(Browser, IdleTimeoutThatIsTinyOrHugeNeverPassesAtOnce) {
  flood(TaskSource::message);
  for (const double ms : {0.5, 0x1p31, 0x1p32 - 1, 1e300, double{INFINITY}, std::nan("")}) {
    loop.request_idle_callback(
        [&](const IdleDeadline& deadline) { write(deadline.did_timeout ? "timeout" : "idle"); },
        Milliseconds(ms));
  }
  EXPECT_EQ(run(), "idle idle idle idle idle idle");
}

TEST_F(Browser, IdleTimeoutIsNotClamped) {
  int depth = 0;
  const std::function<void()> nest = [&] {
    if (++depth < 6) return static_cast<void>(loop.set_timeout(nest));
    loop.request_idle_callback(
        [&](const IdleDeadline& deadline) { write(deadline.did_timeout ? "timeout" : "idle"); },
        1ms);
    loop.clock().advance(1ms);
  };
  loop.set_timeout(nest);
  EXPECT_EQ(run(), "timeout");
}

TEST_F(Browser, ObserverChangedWhileItWaitsInADeliveryKeepsThatPlaceInTheNext) {
  const MutationHandle waiting = loop.observe_mutations(note("waiting"));
  const MutationHandle late = loop.observe_mutations(note("late"));
  loop.mutate(loop.observe_mutations([&] { loop.mutate(waiting), loop.mutate(late); }));
  loop.mutate(waiting);
  loop.mutate(loop.observe_mutations([&] { loop.mutate(waiting); }));
  EXPECT_EQ(run(), "waiting waiting late");
}

TEST_F(Browser, TakesNodesThatTheCallerOwns) {
  IntrusiveQueue::Node message(note("message")), input(note("input"));
  for (int twice = 0; twice < 2; ++twice) {
    loop.post_message(message);
    loop.queue_task(TaskSource::user_interaction, input);
  }
  EXPECT_EQ(loop.stats().tasks, 2U);
  EXPECT_EQ(run(), "input message");
}

}  // namespace
}  // namespace tick::testing
