// What the two Node loops have beyond the shared contract.
#include <tick/intrusive_queue.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/node_loop.hpp>

#include "support/typed_loop_test.hpp"
#include "support/unpaced_queue.hpp"

namespace tick::testing {
namespace {

using Loops =
    ::testing::Types<NodeLoop<RingQueue, VirtualClock>, LegacyNodeLoop<RingQueue, VirtualClock>,
                     NodeLoop<UnpacedQueue, VirtualClock>,
                     LegacyNodeLoop<IntrusiveQueue, VirtualClock>>;

template <class Loop>
constexpr bool is_node10 = false;
template <TaskQueue Queue>
constexpr bool is_node10<LegacyNodeLoop<Queue, VirtualClock>> = true;

template <std::default_initializable Loop>
class Node : public TypedLoopTest<Loop> {
 protected:
  static constexpr bool is_legacy = is_node10<Loop>;

  std::function<void()> note_with_tick(const std::string& word) {
    return [this, word] { this->write(word), this->loop.next_tick(this->note("tick")); };
  }
};
TYPED_TEST_SUITE(Node, Loops, );

TYPED_TEST(Node, TicksAndMicrotasksAlternateAsWholeQueues) {
  auto& own = this->loop;
  own.queue_microtask([&] { this->write("job1"), own.next_tick(this->note("tick3")); });
  own.queue_microtask(this->note("job2"));
  own.next_tick([&] { this->write("tick1"), own.next_tick(this->note("tick2")); });
  EXPECT_EQ(this->run(), "tick1 tick2 job1 job2 tick3");
}

TYPED_TEST(Node, PhasesComeInOrderAndCloseRunsNewestFirst) {
  auto& own = this->loop;
  const auto note_phase = [&] { this->write(std::string(to_string(own.phase()))); };
  own.queue_close(note_phase);
  own.queue_close(this->note("newest"));
  own.set_immediate(note_phase);
  own.queue_io(note_phase);
  own.set_timeout(note_phase);
  own.next_tick(note_phase);
  own.clock().advance(1ms);
  EXPECT_EQ(this->run(), "main timers poll check newest close");
}

TYPED_TEST(Node, NestedImmediateWaitsATurn) {
  auto& own = this->loop;
  own.set_immediate([&] {
    own.set_immediate(this->note("nested"));
    own.queue_close(this->note("close"));
  });
  EXPECT_EQ(this->run(), "close nested");
}

TYPED_TEST(Node, OnlyCurrentNodeHasACheckpointBetweenTimersAndImmediates) {
  const char* expected = this->is_legacy ? "a b tick tick" : "a tick b tick";
  for (const char* word : {"a", "b"}) this->loop.set_timeout(this->note_with_tick(word));
  EXPECT_EQ(this->run(), expected);
  for (const char* word : {"a", "b"}) this->loop.set_immediate(this->note_with_tick(word));
  EXPECT_EQ(this->run(), expected);
}

TYPED_TEST(Node, LongBatchOfImmediatesKeepsItsCheckpointsAndSkipsTheCleared) {
  auto& own = this->loop;
  std::vector<ImmediateHandle> handles(3000);
  std::vector<int> order, expected, at_the_end;
  for (int id = 0; id < 3000; ++id) {
    handles[id] = own.set_immediate([&, id] {
      order.push_back(id);
      if (id % 7 == 0 && id < 2999) own.clear(handles[id + 1]);
      if (id % 300 == 0) own.next_tick([&, id] { order.push_back(-id); });
      if (id % 301 == 0) own.resolve().then([&, id] { order.push_back(id + 10'000); });
    });
    if (id % 7 == 1) continue;
    expected.push_back(id);
    if (id % 300 == 0) (this->is_legacy ? at_the_end : expected).push_back(-id);
    if (id % 301 == 0 && !this->is_legacy) expected.push_back(id + 10'000);
  }
  if (this->is_legacy) {
    expected.insert(expected.end(), at_the_end.begin(), at_the_end.end());
    for (int id = 0; id < 3000; id += 301) expected.push_back(id + 10'000);
  }
  own.run();
  EXPECT_EQ(order, expected);
}

TYPED_TEST(Node, CheckpointFallsBetweenTimersOfDifferentDelays) {
  this->loop.set_timeout(this->note_with_tick("a"), 1ms);
  this->loop.set_timeout(this->note_with_tick("b"), 2ms);
  this->loop.clock().advance(5ms);
  EXPECT_EQ(this->run(), "a tick b tick");
}

TYPED_TEST(Node, OnlyNode10TakesATurnWithoutSleepingToCloseAnAlarm) {
  auto& own = this->loop;
  own.set_timeout([] {}, 5ms);
  own.clear(own.set_timeout([] {}, 9ms));
  own.run_once();
  EXPECT_EQ(own.clock().now(), this->is_legacy ? 0ms : 5ms);
}

// The throw makes the loop look at the interval again at once.
TYPED_TEST(Node, SlowIntervalIsDueAtOnceOrOnNode10AMillisecondLater) {
  auto& own = this->loop;
  own.on_uncaught_exception(this->note_error());
  own.set_interval([&] { this->note_time("")(), own.clock().advance(55ms); }, 10ms);
  own.set_timeout([] { throw Boom(); }, 10ms);
  own.run_for(70ms);
  EXPECT_EQ(this->notes(), this->is_legacy ? "@10 boom @66" : "@10 boom @65");
}

TYPED_TEST(Node, HandledThrowSkipsItsCheckpoint) {
  auto& own = this->loop;
  own.on_uncaught_exception(this->note_error());
  own.queue_io([&] { own.next_tick(this->note("tick")), throw Boom(); });
  own.queue_io(this->note("next"));
  EXPECT_EQ(this->run(), "boom next tick");
}

TYPED_TEST(Node, UnreferencedWorkRunsOnlyWhileSomethingElseKeepsTheLoopAlive) {
  auto& own = this->loop;
  const TimerHandle distant = own.set_timeout(this->note_time("distant"), 50ms);
  own.unref(distant);
  own.unref(own.set_timeout(this->note_time("near"), 5ms));
  own.unref(own.set_immediate(this->note("immediate")));
  EXPECT_EQ(this->run(), "");
  own.set_timeout(this->note_time("referenced"), 10ms);
  EXPECT_EQ(this->run(), "immediate near@5 referenced@10");
  own.ref(distant);
  EXPECT_EQ(this->run(), "distant@50");
}

TYPED_TEST(Node, RefreshRestartsATimerAndRevivesOnlyARetainedOne) {
  auto& own = this->loop;
  const TimerHandle kept = own.set_timeout(this->note_time("kept"), 10ms);
  const TimerHandle spent = own.set_timeout(this->note_time("spent"), 10ms);
  own.retain(kept);
  own.clock().advance(4ms);
  own.refresh(kept);
  EXPECT_EQ(this->run(), "spent@10 kept@14");
  EXPECT_FALSE(own.pending(kept));
  EXPECT_FALSE(own.refresh(spent));
  EXPECT_TRUE(own.refresh(kept));
  EXPECT_TRUE(own.pending(kept));
  EXPECT_EQ(this->run(), "kept@24");
  own.clear(kept);
  EXPECT_FALSE(own.refresh(kept));
  EXPECT_EQ(this->run(), "");
}

TYPED_TEST(Node, IdleHookKeepsTheLoopTurningAndComesBeforePrepare) {
  auto& own = this->loop;
  own.on_prepare(this->note("prepare"));
  EXPECT_EQ(this->run(), "");
  int turns = 0;
  HookHandle idle;
  idle = own.on_idle([&] {
    if (++turns == 2) own.clear(idle);
    this->note_with_tick("idle")();
  });
  own.queue_io(this->note("io"));
  EXPECT_EQ(this->run(), "idle tick prepare io idle tick prepare");
}

TYPED_TEST(Node, HookAddedByAHookWaitsATurn) {
  auto& own = this->loop;
  own.on_idle([&] { own.on_idle(this->note("added")); });
  own.run_once();
  EXPECT_EQ(this->notes(), "");
  own.run_once();
  EXPECT_EQ(this->notes(), "added");
}

TYPED_TEST(Node, HookThatThrowsCostsNoOtherHookItsCall) {
  auto& own = this->loop;
  own.on_idle([] { throw Boom(); });
  own.on_idle(this->note("idle"));
  own.on_prepare(this->note("prepare"));
  EXPECT_THROW(own.run_once(), Boom);
  own.run_once();
  EXPECT_EQ(this->notes(), "idle prepare");
}

TYPED_TEST(Node, IdleHookThatEndsItselfKeepsRunOnceAwake) {
  auto& own = this->loop;
  own.set_timeout([] {}, 1h);
  HookHandle idle;
  idle = own.on_idle([&] { own.clear(idle); });
  own.run_once();
  EXPECT_EQ(own.clock().now(), 0ms);
}

TYPED_TEST(Node, OnlyCurrentNodeReportsARejectionThatAnEarlierReportHandled) {
  auto& own = this->loop;
  own.reject(Boom("first"));
  const Promise<void> second = own.reject(Boom("second"));
  own.reject(Boom("handled")).catch_error([] {});
  own.on_unhandled_rejection([&](const std::exception_ptr& error) {
    this->write(message_of(error));
    second.catch_error([] {});
  });
  EXPECT_EQ(this->run(), this->is_legacy ? "first" : "first second");
}

TYPED_TEST(Node, TakesNodesThatTheCallerOwns) {
  auto& own = this->loop;
  IntrusiveQueue::Node tick(this->note("tick")), job(this->note("job")), io(this->note("io")),
      immediate(this->note("immediate"));
  for (int round = 0; round < 2; ++round) {
    const ImmediateHandle before = own.set_immediate(this->note("cleared"));
    for (int twice = 0; twice < 2; ++twice) {
      own.set_immediate(immediate), own.queue_io(io), own.queue_microtask(job), own.next_tick(tick);
    }
    own.set_immediate(this->note("after"));
    own.clear(before);
    EXPECT_TRUE(immediate.queued());
    EXPECT_EQ(this->run(), "tick job io immediate after");
  }
  TypeParam().set_immediate(immediate);
  EXPECT_FALSE(immediate.queued());
}

TYPED_TEST(Node, SaysWhatIsReferencedAndWhichImmediatesWait) {
  auto& own = this->loop;
  const TimerHandle timer = own.set_timeout([] {});
  ImmediateHandle first;
  first = own.set_immediate([&] { EXPECT_FALSE(own.pending(first)); });
  const ImmediateHandle weak = own.set_immediate([] {}), cleared = own.set_immediate([] {});
  EXPECT_TRUE(own.has_ref(timer) && own.has_ref(weak) && own.pending(cleared));
  own.unref(timer), own.unref(weak), own.clear(cleared);
  EXPECT_FALSE(own.has_ref(timer) || own.has_ref(weak) || own.pending(cleared));
  EXPECT_TRUE(own.pending(weak) && own.has_ref(first));
  own.run();
  EXPECT_FALSE(own.pending(weak) || own.pending(ImmediateHandle{}));
}

TYPED_TEST(Node, ReviveDoesWhatRefreshDoesToARetainedTimer) {
  auto& own = this->loop;
  const TimerHandle spent = own.set_timeout([] {}, 10ms);
  own.run();
  own.revive(spent, this->note_time("again"), false);
  own.unref(own.revive(spent, this->note("unreferenced"), false));
  own.revive(spent, this->note("once_unreferenced"), true);
  EXPECT_EQ(this->run(), this->is_legacy ? "again@20" : "again@20 unreferenced once_unreferenced");
}

}  // namespace
}  // namespace tick::testing
