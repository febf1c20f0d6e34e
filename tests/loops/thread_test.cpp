// Remotes on every inbox.
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <latch>
#include <random>
#include <thread>

#include "support/every_inbox.hpp"
#include "support/system.hpp"
#include "support/typed_loop_test.hpp"

namespace tick::testing {
namespace {

template <std::default_initializable Loop>
class Inbox : public TypedLoopTest<Loop> {};
TYPED_TEST_SUITE(Inbox, OnEveryInbox, );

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

TYPED_TEST(Inbox, RefusedTaskOfAnyTypeIsLeftUntouched) {
  auto doomed = std::make_unique<TypeParam>();
  const auto full = doomed->remote(1);
  const auto open = doomed->remote();
  full.post([] {});
  int moves = 0;
  const auto offer_each = [&](auto is_accepted) {
    OnFirstMove<true> cheap([&] { ++moves; }, [] {});
    OnFirstMove<false> throwing([&] { ++moves; }, [] {});
    auto large = [task = OnFirstMove<true>([&] { ++moves; }, [] {}),
                  bytes = std::array<char, 5000>()] { return bytes[0]; };
    EXPECT_FALSE(is_accepted(cheap) || is_accepted(throwing) || is_accepted(large));
  };
  offer_each([&](auto& task) { return full.try_post(std::move(task)); });
  doomed.reset();
  offer_each([&](auto& task) { return full.post(std::move(task)); });
  offer_each([&](auto& task) { return open.post(std::move(task)); });
  EXPECT_EQ(moves, 0);
}

TYPED_TEST(Inbox, TaskThatFailsToConstructGivesItsRoomBack) {
  const auto remote = this->loop.remote(1);
  const OnCopy thrower([] { throw Boom(); });
  EXPECT_THROW(remote.try_post(thrower), Boom);
  EXPECT_TRUE(remote.try_post([] {}));
}

TYPED_TEST(Inbox, ConstructorOfATaskMayPost) {
  // Enough to leave the block that the outer task lies in.
  constexpr int nested = 3000;
  for (const std::size_t capacity : {unbounded, std::size_t{1}}) {
    Sequence sequence;
    {
      const auto remote = this->loop.remote(capacity);
      const auto post_many = [&] {
        for (int turn = 1; turn <= nested; ++turn) remote.post(sequence.step(turn));
      };
      const auto post_deeper = [&] { remote.post(OnFirstMove<true>(post_many, this->note("x"))); };
      remote.post(sequence.step(0));
      remote.post(OnFirstMove<true>(post_deeper, this->note("x")));
      remote.post(sequence.step(nested + 1));
    }
    EXPECT_EQ(this->run(), "x x");
    EXPECT_EQ(sequence.next, nested + 2);
  }
}

TYPED_TEST(Inbox, ConstructorThatPostsDoesNotWaitForItsOwnTasksRoom) {
  const std::jthread producer([this, remote = this->loop.remote(1)] {
    const auto post = [&] { remote.post(this->note("x")); };
    remote.post(OnFirstMove<true>(post, this->note("x")));
    remote.post(OnFirstMove<false>(post, this->note("x")));
  });
  EXPECT_EQ(this->run(), "x x x x");
}

TYPED_TEST(Inbox, CopiesShareTheCapacity) {
  const auto remote = this->loop.remote(16);
  int ran = 0;
  for (int round = 1; round <= 3; ++round) {
    for (int count = 0; count < 100; ++count) {
      typename TypeParam::Remote(remote).try_post([&] { ++ran; });
    }
    EXPECT_FALSE(remote.try_post([] {}));
    EXPECT_TRUE(this->loop.remote(16).try_post([] {}));
    this->loop.run_once();
    EXPECT_EQ(ran, 16 * round);
  }
}

TYPED_TEST(Inbox, LoopsThatAnswerEachOtherThroughFullRemotesFinish) {
  TypeParam server;
  int replies = 0;
  const auto to_client = this->loop.remote(2);
  const auto to_server = server.remote(2);
  const std::jthread thread([&] { server.run(); });
  std::latch server_runs(1);
  to_server.post([&] { server_runs.count_down(); });
  server_runs.wait();
  this->loop.run([&] {
    for (int count = 0; count < 1000; ++count) {
      to_server.post([&] {
        to_client.post([&] {
          if (++replies == 1000) this->loop.stop();
        });
      });
    }
  });
  to_server.post([&] { server.stop(); });
  EXPECT_EQ(replies, 1000);
}

// So many that the loop parks each as soon as it is empty, and often while the next post is coming.
TYPED_TEST(Inbox, PostsThatRaceTheParkingOfTheirRemoteAllArriveInOrder) {
  constexpr int rounds = sanitized ? 20 : 200;
  std::array<std::array<Sequence, 300>, 2> sequences;
  std::vector<std::jthread> producers;
  producers.reserve(sequences.size());
  for (auto& own : sequences) {
    producers.emplace_back([&, remotes = std::vector(own.size(), this->loop.remote())] {
      for (int turn = 0; turn < rounds; ++turn) {
        for (std::size_t index = 0; index < own.size(); ++index) {
          remotes[index].post(own[index].step(turn));
        }
        if (turn % 8 == 0) remotes[0].post([this] { this->loop.trim(); });
      }
    });
  }
  this->loop.run();
  for (const auto& own : sequences) {
    for (const Sequence& sequence : own) ASSERT_EQ(sequence.next, rounds);
  }
}

struct CountedInbox : LaneInbox {
  CountedInbox() { ++alive; }
  ~CountedInbox() { --alive; }
  std::size_t spare_bytes() const noexcept { return ++visits, LaneInbox::spare_bytes(); }

  static inline int alive = 0;
  static inline int visits = 0;
};

TEST(ManyRemotes, IdleOnesAreNotVisitedAndTrimmingEmptiesThem) {
  NodeOn<CountedInbox> loop;
  const std::vector remotes(2000, loop.remote());
  EXPECT_EQ(CountedInbox::alive, 0);
  int ran = 0;
  for (const auto& remote : remotes) remote.post([&] { ++ran; });
  loop.run_for(1ms);
  CountedInbox::visits = 0;
  loop.run_for(1ms);
  EXPECT_LT(CountedInbox::visits, 100);
  loop.trim();
  EXPECT_EQ(CountedInbox::alive, 0);
  remotes.back().post([&] { ++ran; });
  loop.run_for(0ms);
  EXPECT_EQ(ran, 2001);
}

TEST(ManyRemotes, OnesPassedByValueDoNotCostAnInboxEach) {
  NodeOn<CountedInbox> loop;
  Sequence sequence;
  for (int turn = 0; turn < 10'000; ++turn) loop.remote().post(sequence.step(turn));
  EXPECT_LT(CountedInbox::alive, 100);
  loop.run();
  EXPECT_EQ(sequence.next, 10'000);
  EXPECT_EQ(CountedInbox::alive, 0);
}

TEST(ManyPosts, GiveTheirMemoryBackToTheSystem) {
  if (sanitized) GTEST_SKIP() << "the sanitizer keeps its notes on that memory";
  constexpr std::size_t mebibyte = 1 << 20;
  NodeLoop<> loop;
  const Remote remote = loop.remote();
  for (int count = 0; count < 100'000; ++count)
    remote.post([bytes = std::array<char, 320>()] { return bytes[0]; });
  remote.post([&] { loop.stop(); });
  loop.run();
  const std::size_t before = resident_bytes();
  loop.trim();
  EXPECT_LT(resident_bytes() + 28 * mebibyte, before);
}

}  // namespace
}  // namespace tick::testing
