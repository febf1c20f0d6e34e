// Signals, unreferenced watches, stop tokens, and letting another loop do the waiting.
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include <tick/testing/loop_fixture.hpp>

#include "support/every_loop.hpp"
#include "support/heap.hpp"
#include "support/system.hpp"

namespace tick::testing {
namespace {

class Server : public LoopTest {
 protected:
  static bool is_readable(int fd, int wait_ms = 0) {
    pollfd wanted{fd, POLLIN, 0};
    return poll(&wanted, 1, wait_ms) == 1;
  }

  /// The descriptor wakes its waiter, and is quiet again once the loop has run.
  void expect_wake_up(int fd, const std::string& expected) {
    for (int turns = 0; is_readable(fd, noted == 0 ? 10'000 : 0); ++turns) {
      ASSERT_LT(turns, 5) << expected;
      loop.run_for(0ms);
    }
    EXPECT_EQ(std::exchange(noted, 0), 1) << expected;
  }

  static auto disposition(int number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    return action.sa_handler;
  }

  std::function<void(const std::exception_ptr&)> note_stopped() {
    return [this](const std::exception_ptr& error) {
      try {
        std::rethrow_exception(error);
      } catch (const std::system_error& system) {
        write(system.code() == std::errc::operation_canceled ? "stopped" : "other");
      }
    };
  }

  int noted = 0;
  const SocketPair sockets;
};
TICK_RUN_ON(, Server, ring_only(real_time_loops()));

TEST_P(Server, SignalRunsEachCallbackInTheLoopWithACheckpoint) {
  common.on_signal(SIGUSR1, [&] { write("a"), loop.schedule(Way::microtask, note("job")); });
  common.on_signal(SIGUSR2, note("other"));
  common.on_signal(SIGUSR1, [&] { write("b"), common.on_signal(SIGUSR1, note("added")); });
  common.clear(common.on_signal(SIGUSR1, note("cleared")));
  EXPECT_FALSE(loop.alive());
  raise(SIGUSR1);
  EXPECT_EQ(notes(), "");
  loop.schedule(Way::task, [] {});
  EXPECT_EQ(run(), "a job b");
}

TEST_P(Server, SignalToAnotherThreadEndsASleepAndReachesEveryLoop) {
  const auto other = GetParam().make({});
  other->common().on_signal(SIGUSR1, note("other"));
  const Ticket distant = loop.set_timeout(note("timer"), 20s);
  common.on_signal(SIGUSR1, [&] { write("signal"), loop.clear(distant); });
  const std::jthread sender([] { std::this_thread::sleep_for(5ms), raise(SIGUSR1); });
  EXPECT_EQ(run(), "signal");
  other->set_timeout([] {}, 20ms);
  other->run();
  EXPECT_EQ(notes(), "other");
}

TEST_P(Server, SignalsEarlierDispositionComesBackWithTheLastCallback) {
  std::signal(SIGUSR1, SIG_IGN);
  const auto other = GetParam().make({});
  const SignalHandle handle = other->common().on_signal(SIGUSR1, [] {});
  common.on_signal(SIGUSR1, census.closure());
  common.clear(handle);
  other->common().clear(handle);
  EXPECT_NE(disposition(SIGUSR1), SIG_IGN);
  for (const int number : {0, -1, 65, SIGKILL, SIGSEGV}) {
    EXPECT_THROW(common.on_signal(number, census.closure()), std::system_error) << number;
  }
  owner.reset();
  EXPECT_EQ(std::signal(SIGUSR1, SIG_DFL), SIG_IGN);
  EXPECT_EQ(census.alive(), 0);
}

TEST_P(Server, SignalCallbackThatThrowsCostsNoOtherItsCall) {
  common.on_signal(SIGUSR1, [] { throw Boom(); });
  common.on_signal(SIGUSR1, note("second"));
  raise(SIGUSR1);
  loop.schedule(Way::task, [] {});
  EXPECT_THROW(loop.run(), Boom);
  EXPECT_EQ(run(), "second");
}

TEST_P(Server, ForksChildGetsItsOwnSignalsOnly) {
  common.on_signal(SIGUSR1, note("parent"));
  common.on_signal(SIGUSR2, note("child"));
  raise(SIGUSR1);
  const pid_t child = fork();
  if (child == 0) raise(SIGUSR2);
  loop.set_timeout([] {}, 5ms);
  const std::string seen = run();
  if (child == 0) _exit(seen == "child" ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(seen, "parent");
}

TEST_P(Server, UnreferencedWatchGetsEventsOnlyWhileSomethingElseKeepsTheLoopAlive) {
  const WatchHandle watch = common.watch(sockets.near, Events::write, [&](Events) { ++noted; });
  EXPECT_TRUE(common.has_ref(watch));
  common.unref(watch);
  EXPECT_FALSE(common.has_ref(watch));
  loop.run();
  EXPECT_EQ(noted, 0);
  loop.schedule(Way::task, [] {});
  loop.run();
  EXPECT_EQ(noted, 1);
  common.ref(watch);
  EXPECT_TRUE(loop.alive());
  common.clear(watch);
  EXPECT_FALSE(loop.alive() || common.has_ref(watch));
}

TEST_P(Server, SleepEndsWhenAStopIsRequestedAtAnyTimeOnAnyThread) {
  std::stop_source before, inside, outside, unused;
  before.request_stop();
  for (const auto* source : {&before, &inside, &outside}) {
    loop.sleep(20s, source->get_token()).then(note("slept"), note_stopped());
  }
  loop.schedule(Way::task, [&] { inside.request_stop(); });
  const std::jthread stopper([&] { std::this_thread::sleep_for(5ms), outside.request_stop(); });
  EXPECT_EQ(run(), "stopped stopped stopped");
  loop.sleep(1ms, unused.get_token()).then(note("slept"));
  loop.sleep(1ms, {}).then(note("slept"));
  EXPECT_EQ(run(), "slept slept");

  loop.sleep(1h, unused.get_token()).then(census.closure());
  unused.request_stop();
  owner.reset();
  EXPECT_EQ(census.alive(), 0);
}

TEST_P(Server, ChainOfStoppedSleepsLetsTasksRun) {
  int links = 0;
  const std::function<void()> link = [&] {
    if (++links == 100) return;
    std::stop_source source;
    loop.sleep(1h, source.get_token()).catch_error(link);
    source.request_stop();
  };
  link();
  loop.schedule(Way::task, [&] { noted = links; });
  loop.run();
  EXPECT_EQ(noted, 2);
}

TEST_P(Server, SignalsAndStoppedSleepsAllocateNothingOnceWarm) {
  common.on_signal(SIGUSR1, [&] { ++noted; });
  std::vector<std::stop_source> sources(1500);
  std::uint64_t before = 0;
  for (const std::stop_source& source : sources) {
    if (noted == 1000) before = heap::allocations();
    loop.sleep(1h, source.get_token()).catch_error([] {});
    source.request_stop();
    raise(SIGUSR1);
    loop.run();
  }
  EXPECT_EQ(noted, 1500);
  EXPECT_EQ(heap::allocations(), before);
}

TEST_P(Server, WaitingPostGivesUpOnAStopAndKeepsItsTask) {
  const Remote remote = loop.remote(1);
  std::atomic<bool> filled = false;
  std::jthread producer([&](const std::stop_token& stop) {
    EXPECT_TRUE(remote.post(stop, note("first")));
    Task second = note("second");
    filled = true;
    EXPECT_FALSE(remote.post(stop, std::move(second)));
    EXPECT_TRUE(second);  // NOLINT(bugprone-use-after-move): it was refused.
  });
  while (!filled) std::this_thread::sleep_for(2ms);
  producer = {};
  loop.run_for(0ms);
  EXPECT_EQ(notes(), "first");
}

TEST_P(Server, PollDescriptorIsReadableOnlyWhileSomethingWaits) {
  const int fd = common.poll_descriptor();
  const auto count = [&] { ++noted; };
  EXPECT_FALSE(is_readable(fd));

  common.on_signal(SIGUSR1, count);
  raise(SIGUSR1);
  expect_wake_up(fd, "a signal on a loop that nothing keeps alive");

  const Remote remote = loop.remote(unbounded);
  for (int round = 0; round < 3; ++round) {
    std::jthread([&] { remote.post(count); }).join();
    expect_wake_up(fd, "a post");
  }
  common.offload([] {}).then(count);
  expect_wake_up(fd, "finished work");

  // A descriptor closed behind the loop's back makes it replace its epoll set.
  const int copy = dup(sockets.far);
  const WatchHandle stale = common.watch(copy, Events::write, [](Events) {});
  close(copy);
  common.clear(stale);
  for (int turn = 0; turn < 2; ++turn) loop.run_for(0ms);
  common.watch(sockets.near, Events::read, [&](Events) {
    char letter = 0;
    noted += static_cast<int>(read(sockets.near, &letter, 1));
  });
  EXPECT_FALSE(is_readable(fd));
  ASSERT_EQ(::write(sockets.far, "x", 1), 1);
  expect_wake_up(fd, "a socket");
  EXPECT_EQ(common.poll_descriptor(), fd);
  EXPECT_EQ(loop.next_deadline(), std::nullopt);
}

}  // namespace
}  // namespace tick::testing
