// Remotes on every inbox, and worker threads.
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <latch>
#include <random>
#include <thread>

#include <tick/browser_loop.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/moodycamel_inbox.hpp>
#include <tick/mutex_inbox.hpp>
#include <tick/node_loop.hpp>

#include "support/system.hpp"
#include "support/typed_loop_test.hpp"

namespace tick::testing {
namespace {

template <TaskInbox Inbox>
using NodeOn = NodeLoop<RingQueue, SteadyClock, NodeDelay, Inbox>;

template <std::default_initializable Loop>
class Inbox : public TypedLoopTest<Loop> {};
using Inboxes = ::testing::Types<NodeOn<LaneInbox>, NodeOn<MoodycamelInbox>, NodeOn<MutexInbox>>;
TYPED_TEST_SUITE(Inbox, Inboxes, );

/// Counts the posts of one producer that arrive in their turn.
struct Sequence {
  auto step(int turn) {
    return [this, turn] { next += next == turn; };
  }
  int next = 0;
};

TYPED_TEST(Inbox, SixProducersLoseAndReorderNothing) {
  constexpr int posts = sanitized ? 30'000 : 1'000'000;
  std::array<Sequence, 6> sequences;
  std::vector<std::jthread> producers;
  producers.reserve(sequences.size());
  for (Sequence& sequence : sequences) {
    producers.emplace_back([&sequence, remote = this->loop.remote()] {
      for (int turn = 0; turn < posts; ++turn) remote.post(sequence.step(turn));
    });
  }
  this->loop.run();
  for (const Sequence& sequence : sequences) EXPECT_EQ(sequence.next, posts);
}

TYPED_TEST(Inbox, ThreadsMayShareAndCopyOneBoundedRemote) {
  std::array<Sequence, 3> shared, copied;
  std::vector<std::jthread> producers;
  {
    const auto remote = std::make_shared<typename TypeParam::Remote>(this->loop.remote(64));
    for (std::size_t index = 0; index < shared.size(); ++index) {
      producers.emplace_back([&, index, remote] {
        for (int turn = 0; turn < 5000; ++turn) remote->post(shared[index].step(turn));
        for (int count = 0; count < 200; ++count) {
          typename TypeParam::Remote(*remote).post([&, index] { ++copied[index].next; });
        }
      });
    }
  }
  this->loop.run();
  for (const Sequence& sequence : shared) EXPECT_EQ(sequence.next, 5000);
  for (const Sequence& sequence : copied) EXPECT_EQ(sequence.next, 200);
}

// Each post comes 0 to 30 µs after the last one ran, which is when the loop is falling asleep.
// Nothing else wakes the loop, so a lost wake-up stops the count.
TYPED_TEST(Inbox, PostsThatRaceTheSleepAllWakeIt) {
  constexpr int posts = sanitized ? 5000 : 100'000;
  std::atomic<int> ran = 0;
  int in_time = 0;
  std::jthread producer([&, remote = this->loop.remote()] {
    std::minstd_rand random(1);
    for (; in_time < posts; ++in_time) {
      const Instant send_at = SteadyClock::now() + Instant(random() % 30'000);
      while (SteadyClock::now() < send_at) continue;
      remote.post([&] { ++ran; });
      for (; ran == in_time; std::this_thread::yield()) {
        if (SteadyClock::now() > send_at + 30s) return;
      }
    }
  });
  this->loop.run();
  EXPECT_EQ(in_time, posts);
}

TYPED_TEST(Inbox, CarriesMoveOnlyLargeAndThrowingTasks) {
  struct alignas(128) Large {
    std::array<char, 20'000> bytes{'x'};
  };
  {
    const auto remote = this->loop.remote();
    remote.post([this, word = std::make_unique<std::string>("moved")] { this->write(*word); });
    remote.post([] { throw Boom(); });
    const OnCopy thrower([] { throw Boom(); });
    EXPECT_THROW(remote.post(thrower), Boom);
    remote.post([this, large = Large()] {
      this->write(reinterpret_cast<std::uintptr_t>(&large) % 128 == 0 ? large.bytes.data() : "");
    });
  }
  EXPECT_THROW(this->loop.run(), Boom);
  EXPECT_EQ(this->run(), "moved x");
}

TYPED_TEST(Inbox, FullRemoteRefusesTryPostButNeverBlocksTheLoopsOwnThread) {
  const auto remote = this->loop.remote(2);
  EXPECT_TRUE(remote.try_post(this->note("a")));
  EXPECT_TRUE(remote.try_post(this->note("b")));
  auto refused = this->note("d");
  EXPECT_FALSE(remote.try_post(std::move(refused)));
  EXPECT_TRUE(remote.connected());
  EXPECT_TRUE(remote.post(this->note("c")));
  this->loop.run_once();
  EXPECT_TRUE(remote.try_post(refused));  // NOLINT(bugprone-use-after-move): it was refused.
  this->loop.run_once();
  EXPECT_EQ(this->notes(), "a b c d");
}

TYPED_TEST(Inbox, ProducerNeverGetsFurtherAheadThanTheCapacity) {
  std::atomic<int> posted = 0;
  int ran = 0;
  int furthest = 0;
  const std::jthread producer([&, remote = this->loop.remote(16)] {
    for (; posted < 5000; ++posted)
      remote.post([&] { furthest = std::max(furthest, posted - ran++); });
  });
  while (posted < 16) std::this_thread::yield();
  this->loop.run();
  EXPECT_EQ(ran, 5000);
  EXPECT_EQ(furthest, 16);
}

TYPED_TEST(Inbox, BacklogStarvesNoTimerAndNoOtherRemote) {
  int ran = 0;
  const auto in_time = [&] { this->write(ran < 2000 ? "ran" : "starved"); };
  {
    const auto busy = this->loop.remote();
    busy.post([&] {
      this->loop.set_timeout(in_time, 1ms);
      this->loop.remote().post(in_time);
      std::this_thread::sleep_for(2ms);
    });
    for (int count = 0; count < 10'000; ++count) busy.post([&] { ++ran; });
  }
  EXPECT_EQ(this->run(), "ran ran");
}

TYPED_TEST(Inbox, TrimDuringAStreamLosesNothing) {
  Sequence sequence;
  const std::jthread producer([&, remote = this->loop.remote()] {
    for (int turn = 0; turn < 30'000; ++turn) {
      remote.post(sequence.step(turn));
      if (turn % 1000 == 0) remote.post([this] { this->loop.trim(); });
    }
  });
  this->loop.run();
  EXPECT_EQ(sequence.next, 30'000);
}

TYPED_TEST(Inbox, PostingDuringDestructionReportsFailureAndLeaksNothing) {
  const Census census;
  for (int round = 0; round < 100; ++round) {
    auto doomed = std::make_unique<TypeParam>();
    std::latch started(2);
    const auto post_until_refused = [&](const typename TypeParam::Remote& remote) {
      started.count_down();
      for (int count = 0; remote.post(census.closure()); ++count) {
        if (count % 8 == 0) typename TypeParam::Remote(remote).post(census.closure());
        if (count > 100) std::this_thread::yield();
      }
      EXPECT_FALSE(remote.connected());
      EXPECT_FALSE(remote.try_post(census.closure()));
    };
    const std::jthread eager(post_until_refused, doomed->remote());
    const std::jthread blocked(post_until_refused, doomed->remote(1));
    started.wait();
    if (round % 2 == 0) doomed->run_once();
    doomed.reset();
  }
  EXPECT_EQ(census.alive(), 0);
}

template <std::default_initializable Loop>
class Threads : public TypedLoopTest<Loop> {};
using Loops = ::testing::Types<NodeLoop<>, LegacyNodeLoop<>, BrowserLoop<>>;
TYPED_TEST_SUITE(Threads, Loops, );

TYPED_TEST(Threads, RemoteKeepsTheLoopRunningAndEachPostGetsACheckpoint) {
  const std::jthread producer([this, remote = this->loop.remote()] {
    std::this_thread::sleep_for(2ms);
    remote.post([this] { this->loop.queue_microtask(this->note("job")); });
    remote.post([this] { this->write(std::string(to_string(this->loop.phase()))); });
    std::this_thread::sleep_for(2ms);
  });
  EXPECT_EQ(this->run(), "job poll");
}

TYPED_TEST(Threads, OffloadedWorkRunsElsewhereAndSettlesOnTheLoop) {
  const auto here = std::this_thread::get_id();
  int settled = 0;
  for (int count = 0; count < 500; ++count) {
    this->loop.offload([] { return std::make_unique<std::thread::id>(std::this_thread::get_id()); })
        .then([&](const std::unique_ptr<std::thread::id>& there) {
          settled += *there != here && std::this_thread::get_id() == here;
        });
  }
  this->loop.offload([] { throw Boom(); }).catch_error(this->note_error());
  EXPECT_EQ(this->run(), "boom");
  EXPECT_EQ(settled, 500);
}

TYPED_TEST(Threads, BlockedWorkHoldsUpNeitherTimersNorOtherWork) {
  std::latch gate(2);
  this->loop.offload([&] { gate.wait(); }).then(this->note("unblocked"));
  this->loop.offload([&] { gate.count_down(); });
  this->loop.set_timeout([&] { gate.count_down(); }, 1ms);
  EXPECT_EQ(this->run(), "unblocked");
}

TYPED_TEST(Threads, DestructionWaitsForRunningWorkAndDropsTheRest) {
  const Census census;
  std::latch started(1);
  bool finished = false;
  {
    TypeParam doomed({.worker_threads = 1});
    doomed.offload([&, remote = doomed.remote(1)] {
      started.count_down();
      while (remote.post([] {})) continue;
      finished = true;
    });
    doomed.offload([share = census.share()] {}).then(census.closure());
    started.wait();
  }
  EXPECT_TRUE(finished);
  EXPECT_EQ(census.alive(), 0);
  EXPECT_EQ(census.runs(), 0);
}

}  // namespace
}  // namespace tick::testing

// moodycamel's queue orders memory with fences, which ThreadSanitizer does not model.
extern "C" const char* __tsan_default_suppressions() { return "race:moodycamel::"; }
