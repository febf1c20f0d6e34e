// Timers and sleep against the system's clock. Nothing here depends on the machine being fast.
#include <sys/resource.h>
#include <sys/time.h>

#include <csignal>

#include <tick/testing/loop_fixture.hpp>

#include "support/every_loop.hpp"
#include "support/heap.hpp"
#include "support/system.hpp"

namespace tick::testing {
namespace {

/// Interrupts the process with a signal 5,000 times a second while it lives.
class SignalStorm {
 public:
  SignalStorm() {
    struct sigaction action {};
    action.sa_handler = [](int) { count = count + 1; };
    sigaction(SIGALRM, &action, nullptr);
    set_period(200);
  }
  SignalStorm(const SignalStorm&) = delete;
  ~SignalStorm() { set_period(0); }

  static inline volatile std::sig_atomic_t count = 0;

 private:
  static void set_period(long microseconds) {
    const itimerval setting{{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_REAL, &setting, nullptr);
  }
};

class RealTime : public LoopTest {
 protected:
  /// Judged by the system's clock, not the loop's.
  void set_checked_timer(std::chrono::milliseconds delay) {
    ++waiting;
    const auto due = std::chrono::steady_clock::now() + delay;
    const auto check = [this, due] {
      --waiting;
      EXPECT_GE(std::chrono::steady_clock::now(), due);
    };
    loop.set_timeout(check, delay);
  }

  void keep_waking() {
    if (waiting > 0) loop.schedule(Way::task, [this] { keep_waking(); });
  }

  void TearDown() override { EXPECT_EQ(waiting, 0); }

  int waiting = 0;
};
TICK_RUN_ON(, RealTime, real_time_loops());

TEST_P(RealTime, TimersAreNeverEarlyOnAnIdleLoop) {
  for (int count = 0; count < 200; ++count) set_checked_timer(1ms + count % 5 * 1ms);
  loop.run();
}

TEST_P(RealTime, TimersSetAfterLongWorkAreNeverEarlyThoughTheLoopIsAwake) {
  loop.schedule(Way::timeout, [&] {
    loop.spend(3ms);
    for (int count = 0; count < 200; ++count) set_checked_timer(1ms + count % 2 * 1ms);
    keep_waking();
  });
  loop.run();
}

TEST_P(RealTime, TimerSetLongAfterRunReturnedIsNeverEarly) {
  for (int round = 0; round < 2; ++round) {
    set_checked_timer(2ms);
    keep_waking();
    loop.run();
    loop.spend(3ms);
  }
}

TEST_P(RealTime, RefreshedTimerIsNeverEarly) {
  if (is(Variant::browser)) GTEST_SKIP() << "a browser has no refresh";
  for (const bool was_unreferenced : {false, true}) {
    Instant due{}, ran{};
    const Ticket timer = loop.set_timeout([&] { ran = SteadyClock::now(); }, 3ms);
    loop.set_referenced(timer, !was_unreferenced);
    loop.set_referenced(timer, true);
    loop.spend(2ms);
    due = SteadyClock::now() + 3ms;
    loop.refresh(timer);
    while (loop.run_for(0ms)) continue;
    EXPECT_GE(ran, due);
  }
}

// A wait that began again after each signal would never end.
TEST_P(RealTime, SignalsNeitherShortenNorRestartAWait) {
  const int before = SignalStorm::count;
  const SignalStorm storm;
  set_checked_timer(20ms);
  loop.run();
  EXPECT_GT(SignalStorm::count, before);
}

TEST_P(RealTime, RunForWaitsItsTimeAndKeepsTheWork) {
  const Ticket timer = loop.set_timeout(note("timer"), 1h);
  const Instant start = loop.now();
  EXPECT_TRUE(loop.run_for(3ms));
  EXPECT_GE(loop.now() - start, 3ms);
  EXPECT_TRUE(loop.pending(timer));
}

TEST_P(RealTime, RunningOutOfDescriptorsIsAClearErrorAndLosesNothing) {
  const SocketPair sockets;
  const auto expect_error = [&](const std::function<void()>& call) {
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const rlimit none{0, usual.rlim_max};
    try {
      setrlimit(RLIMIT_NOFILE, &none);
      const detail::AtExit restore([&] { setrlimit(RLIMIT_NOFILE, &usual); });
      call();
      ADD_FAILURE() << "no error";
    } catch (const std::system_error& error) {
      EXPECT_STREQ(error.what(), "tick: cannot create an epoll descriptor: Too many open files");
    }
  };
  if (sanitized) GTEST_SKIP() << "the sanitizer needs descriptors of its own";
  const Ticket distant = loop.set_timeout([] {}, 1h);
  expect_error([&] { loop.remote(1); });
  expect_error([&] { common.watch(sockets.near); });
  expect_error([&] { common.offload([] {}); });
  expect_error([&] { loop.run(); });
  EXPECT_TRUE(loop.pending(distant));
  loop.clear(distant);
  set_checked_timer(1ms);
  loop.run();
}

TEST_P(RealTime, TurnWithNothingToPollMakesNoSystemCall) {
  int left = 0;
  const std::function<void()> link = [&] {
    if (--left > 0) loop.schedule(Way::task, link);
    if (left == 0) common.stop();
  };
  const auto run_chain = [&] {
    left = 1000;
    loop.schedule(Way::task, link);
    loop.run();
  };
  loop.set_timeout([] {}, 1h);
  const Remote remote = loop.remote(1);
  run_chain();
  EXPECT_EXIT((forbid_system_calls(), run_chain(), exit_with(left == 0)),
              ::testing::ExitedWithCode(0), "");
}

// All the loops wait out the same second.
TEST(IdleLoop, GivesMemoryBackWhileItSleepsOrIsDrivenATurnAtATime) {
  std::vector<std::unique_ptr<AnyLoop>> loops;
  const std::ptrdiff_t before = heap::live_bytes();
  for (const LoopMaker& maker : real_time_loops()) {
    AnyLoop& loop = *loops.emplace_back(maker.make({}));
    loop.set_timeout([] {}, 1h);
    for (int count = 0; count < 140'000; ++count) loop.schedule(Way::microtask, [] {});
    while (loop.stats().turns < 2) loop.run_for(1ms);
  }
  EXPECT_GT(heap::live_bytes() - before, std::ssize(loops) << 22);
  loops.back()->run_for(1100ms);
  loops.front()->run_for(1ms);
  for (int turn = 0; turn < 16; ++turn) {
    for (const auto& loop : loops) loop->run_for(0ms);
  }
  // A ring keeps the segment of 2 MiB that it stands in.
  EXPECT_LT(heap::live_bytes() - before, std::ssize(loops) * (2200 << 10));
}

TEST(SteadyClock, StampIsNeverBeforeNowNorLaterThanItsSlack) {
  SteadyClock clock;
  for (const Instant slack : {500ns, 20'000ns, 500'000ns}) {
    for (const Instant end = clock.now() + 20ms; clock.now() < end;) {
      const Instant before = clock.now();
      const Instant stamp = clock.stamp(slack);
      ASSERT_GE(stamp, before);
      ASSERT_LE(stamp, clock.now() + slack * 9 / 8 + 1us);
    }
  }
}

}  // namespace
}  // namespace tick::testing
