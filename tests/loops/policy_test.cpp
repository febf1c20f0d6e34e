// The template arguments that are not the queue: delays, jobs and observers.
#include <cmath>

#include <tick/browser_loop.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/node_loop.hpp>

#include "support/typed_loop_test.hpp"

namespace tick::testing {
namespace {

/// The times at which nine zero timeouts run, each set by the one before.
template <std::default_initializable Loop>
std::string nested_zero_timeouts() {
  Loop loop;
  Notes times;
  int left = 9;
  const std::function<void()> link = [&] {
    times.write(std::to_string(loop.clock().now() / 1ms));
    if (--left > 0) loop.set_timeout(link);
  };
  loop.set_timeout(link);
  loop.run();
  return times.notes();
}

TEST(DelayPolicy, EachLoopDefaultsToItsRuntimes) {
  EXPECT_EQ((nested_zero_timeouts<NodeLoop<RingQueue, VirtualClock>>()), "1 2 3 4 5 6 7 8 9");
  EXPECT_EQ((nested_zero_timeouts<LegacyNodeLoop<RingQueue, VirtualClock>>()), "1 2 3 4 5 6 7 8 9");
  EXPECT_EQ((nested_zero_timeouts<BrowserLoop<RingQueue, VirtualClock>>()), "0 0 0 0 0 0 4 8 12");
}

TEST(DelayPolicy, AnyFitsAnyLoop) {
  EXPECT_EQ((nested_zero_timeouts<NodeLoop<RingQueue, VirtualClock, HtmlDelay>>()),
            "0 0 0 0 0 0 4 8 12");
  EXPECT_EQ((nested_zero_timeouts<LegacyNodeLoop<RingQueue, VirtualClock, NoMinimumDelay>>()),
            "0 0 0 0 0 0 0 0 0");
  EXPECT_EQ((nested_zero_timeouts<BrowserLoop<RingQueue, VirtualClock, FlatDelay>>()),
            "4 8 12 16 20 24 28 32 36");
}

TEST(DelayPolicy, JavaScriptsNumberIsConvertedAsItsRuntimeWould) {
  struct Case {
    double given, node, node10, browser;
  };
  for (const Case& each : {Case{2.9, 2, 3, 2},
                           {0.5, 0, 0, 0},
                           {-1, 0, 0, 0},
                           {NAN, 0, 0, 0},
                           {INFINITY, 0, 0, 0},
                           {0x1p31 - 1, 0x1p31 - 1, 0x1p31 - 1, 0x1p31 - 1},
                           {0x1p31, 0, 0, 0},
                           {0x1p32 + 5, 0, 0, 5},
                           {-0x1p32 + 3, 0, 0, 3}}) {
    EXPECT_EQ(NodeLoop<>::js_delay(each.given).count(), each.node) << each.given;
    EXPECT_EQ(LegacyNodeLoop<>::js_delay(each.given).count(), each.node10) << each.given;
    EXPECT_EQ(BrowserLoop<>::js_delay(each.given).count(), each.browser) << each.given;
  }
}

struct CountingQueue : RingQueue {
  template <Callback F>
  void push(F&& task) {
    ++pushes;
    RingQueue::push(std::forward<F>(task));
  }
  static inline int pushes = 0;
};

template <JobPolicy Jobs>
int pushes_for_ten_awaits_and_a_then() {
  using Loop =
      NodeLoop<CountingQueue, VirtualClock, NodeDelay, LaneInbox, NoObserver, Policies<Jobs>>;
  Loop loop;
  CountingQueue::pushes = 0;
  [](Loop& own) -> Promise<void> {
    for (int count = 0; count < 10; ++count) co_await own.resolve();
  }(loop)
                       .then([] {});
  loop.run();
  return CountingQueue::pushes;
}

TEST(JobPolicy, SaysWhetherEachJobGoesThroughTheQueue) {
  EXPECT_EQ(pushes_for_ten_awaits_and_a_then<ListedJobs>(), 0);
  EXPECT_EQ(pushes_for_ten_awaits_and_a_then<QueuedJobs>(), 11);
}

TEST(Pacing, IsInheritedUnlessTheQueueHasAPushOfItsOwn) {
  struct Heir : RingQueue {};
  static_assert(PacedQueue<Heir, detail::FullSpeed>);
  NodeLoop<CountingQueue> loop;
  CountingQueue::pushes = 0;
  loop.set_immediate([] {});
  EXPECT_EQ(CountingQueue::pushes, 1);
}

struct Recorder : Notes {
  void on_turn() { write("turn"); }
  void on_phase(Phase phase) { write(std::string(to_string(phase))); }
  void on_job(PromiseId job) { write(job == expected ? "job" : "stranger"); }
  PromiseId expected = nullptr;
};

TEST(Observer, MissesNoJobOfALoneAwaitOnNode10) {
  struct JobCounter : NoObserver {
    void on_job(PromiseId /*job*/) { ++jobs; }
    int jobs = 0;
  };
  using Loop = LegacyNodeLoop<RingQueue, VirtualClock, LegacyNodeDelay, LaneInbox, JobCounter>;
  Loop loop;
  [](Loop& own) -> Promise<void> {
    for (int count = 0; count < 10; ++count) co_await own.resolve();
  }(loop);
  loop.run();
  EXPECT_EQ(loop.observer().jobs, 30);
}

/// A chain of immediates, some of which add other work. Notes the turn in which each thing runs.
template <std::default_initializable Loop>
std::string turns_around_immediates() {
  Loop loop;
  Notes log;
  const auto note = [&](const char* word) {
    return [&, word] { log.write(word + std::to_string(loop.stats().turns)); };
  };
  HookHandle hook;
  int links = 0;
  const std::function<void()> link = [&] {
    ++links;
    if (links == 3) loop.queue_io(note("io"));
    if (links == 6) loop.queue_close(note("close"));
    if (links == 9) hook = loop.on_prepare(note("prepare"));
    if (links == 10) loop.clear(hook);
    if (links == 13) loop.set_timeout(note("timer")), loop.clock().advance(1ms);
    if (links == 16) loop.remote().post(note("post"));
    if (links == 20) loop.stop();
    const ImmediateHandle next = loop.set_immediate(link);
    if (links == 23) loop.unref(next);
  };
  loop.set_immediate(link);
  for (const char* word : {"stopped", "ended"}) loop.run(), note(word)();
  return log.notes();
}

TEST(Turns, WorkThatAnImmediateAddsRunsInItsNextPhase) {
  EXPECT_EQ((turns_around_immediates<NodeLoop<RingQueue, VirtualClock>>()),
            "io4 close6 prepare10 timer13 post17 stopped20 ended23");
}

TEST(Observer, IsToldOfEachTurnPhaseAndJobBeforeItRuns) {
  NodeLoop<RingQueue, VirtualClock, NodeDelay, LaneInbox, Recorder> loop;
  Recorder& recorder = loop.observer();
  const Promise<void> derived = loop.resolve().then(recorder.note("then"));
  recorder.expected = derived.id();
  loop.for_each_pending_job([&](PromiseId job) { recorder.on_job(job); });
  EXPECT_EQ(recorder.notes(), "job");
  loop.set_immediate(recorder.note("immediate"));
  loop.run();
  EXPECT_EQ(recorder.notes(), "job then timers turn poll check immediate close timers");
}

struct CallbackRecorder : NoObserver, Notes {
  void before_callback(CallbackKind kind) { kinds.push_back(kind), write("("); }
  void after_callback() { write(")"); }
  std::vector<CallbackKind> kinds;
};

TEST(Observer, MayAskToBeToldAroundEachCallback) {
  using enum CallbackKind;
  NodeLoop<RingQueue, VirtualClock, NodeDelay, LaneInbox, CallbackRecorder> loop;
  CallbackRecorder& recorder = loop.observer();
  loop.on_uncaught_exception(recorder.note_error());
  loop.next_tick(recorder.note("tick"));
  loop.queue_microtask([] { throw Boom(); });
  loop.resolve().then(recorder.note("job"));
  loop.remote().post([] {});
  loop.set_timeout([] {});
  loop.queue_close([] {});
  loop.run();
  EXPECT_EQ(recorder.notes(), "( tick ) ( ) boom ( job ) ( ) ( ) ( )");
  EXPECT_EQ(recorder.kinds, (std::vector{tick, microtask, job, outside, close, timer}));

  BrowserLoop<RingQueue, VirtualClock, HtmlDelay, LaneInbox, CallbackRecorder> browser;
  browser.request_animation_frame([](Instant) {});
  browser.request_idle_callback([] {});
  browser.post_message([] {});
  browser.run();
  EXPECT_EQ(browser.observer().kinds, (std::vector{task, idle, frame}));
}

}  // namespace
}  // namespace tick::testing
