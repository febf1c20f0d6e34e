// Remotes that one thread floods, and so posts through by a lease.
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <latch>
#include <thread>

#include "support/every_inbox.hpp"
#include "support/system.hpp"
#include "support/typed_loop_test.hpp"

namespace tick::testing {
namespace {

/// Several times what earns a lease.
constexpr int flood = 10'000;

bool has_leases() {
  for (int ms = 0; ms < 1000; ++ms, std::this_thread::sleep_for(1ms)) {
    if (detail::RealAtomics::can_fence_every_thread()) return true;
  }
  return false;
}

class Flood : public TypedLoopTest<NodeLoop<>> {
 protected:
  /// Where the system has no leases to give, the tests must hold all the same.
  static void SetUpTestSuite() { has_leases(); }

  void post_flood(const Remote& remote) {
    for (int count = 0; count < flood; ++count) remote.post([this] { ++ran; });
  }

  /// Each flood is followed by posts as the loop falls asleep. Nothing else wakes the loop.
  bool no_wake_up_is_lost(int rounds) {
    int sent = 0;
    bool in_time = true;
    std::jthread producer([&, remote = loop.remote()] {
      for (int round = 0; round < rounds && in_time; ++round) {
        post_flood(remote);
        sent += flood;
        for (const Instant give_up = SteadyClock::now() + 30s; ran != sent && in_time;) {
          std::this_thread::yield();
          in_time = SteadyClock::now() < give_up;
        }
        const Instant send_at = SteadyClock::now() + Instant(round * 251 % 40'000);
        while (SteadyClock::now() < send_at) continue;
        remote.post([this] { ++ran; });
        for (++sent; ran != sent && in_time; std::this_thread::yield()) {
          in_time = SteadyClock::now() < send_at + 30s;
        }
      }
    });
    loop.run();
    return in_time;
  }

  std::atomic<int> ran = 0;
};

TEST(Gate, LeaseKeepsOthersOutUntilItsHolderHasLeft) {
  using detail::Gate;
  constexpr std::uint64_t holder = 2;
  constexpr std::uint64_t other = 4;
  if (!has_leases()) GTEST_SKIP() << "this system has no membarrier";
  Gate gate;
  std::uint64_t word = gate.enter() - Gate::parked;
  gate.leave(holder, word + gate.lease(holder));
  EXPECT_FALSE(gate.try_enter(other, word));
  ASSERT_TRUE(gate.try_enter(holder, word));
  EXPECT_FALSE(gate.try_end_lease());
  gate.leave(holder, word + Gate::one_post);
  EXPECT_FALSE(gate.try_enter(holder, word));
  EXPECT_TRUE(gate.try_end_lease());
  ASSERT_TRUE(gate.try_enter(other, word));
  EXPECT_EQ(word, Gate::one_post);
}

TEST_F(Flood, PostThatRacesTheSleepAfterItWakesTheLoop) {
  EXPECT_TRUE(no_wake_up_is_lost(sanitized ? 20 : 300));
}

TEST_F(Flood, SandboxThatWithdrawsMembarrierLosesNoPost) {
  const auto survives = [this] {
    const auto remote = loop.remote();
    std::jthread([&] { post_flood(remote); }).join();
    refuse_membarrier();
    loop.run_for(30ms);
    return ran.exchange(0) == flood;
  };
  EXPECT_EXIT(exit_with(survives() && no_wake_up_is_lost(20)), ::testing::ExitedWithCode(0), "");
}

TEST_F(Flood, ThreadsThatShareARemoteTakeItFromEachOther) {
  // More than a gate has seats for.
  std::array<int, 10> next{};
  std::vector<std::jthread> producers;
  producers.reserve(next.size());
  for (const auto remote = std::make_shared<Remote>(loop.remote()); int& own : next) {
    producers.emplace_back([&own, remote] {
      for (int turn = 0; turn < 3 * flood; ++turn) {
        remote->post([&own, turn] { own += static_cast<int>(own == turn); });
      }
    });
  }
  loop.run();
  for (const int own : next) EXPECT_EQ(own, 3 * flood);
}

TEST_F(Flood, ConstructorOfATaskMayPost) {
  std::jthread([this, remote = loop.remote()] {
    post_flood(remote);
    remote.post(OnFirstMove<true>([&] { remote.post(note("x")); }, note("x")));
    remote.post(note("last"));
  }).join();
  EXPECT_EQ(run(), "x x last");
  EXPECT_EQ(ran, flood);
}

TEST_F(Flood, LoopGoesOnWhileTheHolderIsHeldUpInside) {
  std::latch is_inside(1);
  std::latch timer_ran(1);
  const std::jthread producer([&, remote = loop.remote()] {
    post_flood(remote);
    remote.post(
        OnFirstMove<true>([&] { is_inside.count_down(), timer_ran.wait(); }, note("held up")));
  });
  is_inside.wait();
  loop.set_timeout([&] { write("timer"), timer_ran.count_down(); }, 20ms);
  EXPECT_EQ(run(), "timer held up");
}

TEST_F(Flood, LoopThatEndsInTheMiddleDestroysEveryTaskThatItAccepted) {
  const auto alive = std::make_shared<int>();
  auto own = std::make_unique<NodeLoop<>>();
  std::latch has_flooded(1);
  std::jthread producer([&, remote = own->remote()] {
    for (int count = 0; remote.post([alive] {}); ++count) {
      if (count == flood) has_flooded.count_down();
    }
  });
  has_flooded.wait();
  own.reset();
  producer.join();
  EXPECT_EQ(alive.use_count(), 1);
}

}  // namespace
}  // namespace tick::testing
