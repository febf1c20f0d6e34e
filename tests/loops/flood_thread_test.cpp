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

template <std::default_initializable Loop>
class Flood : public TypedLoopTest<Loop> {
 protected:
  /// Where the system has no leases to give, the tests must hold all the same.
  static void SetUpTestSuite() {
    for (int ms = 0; ms < 1000 && !detail::RealAtomics::can_fence_every_thread(); ++ms) {
      std::this_thread::sleep_for(1ms);
    }
  }

  void post_flood(const typename Loop::Remote& remote) {
    for (int count = 0; count < flood; ++count) remote.post([this] { ++ran; });
  }

  /// Each flood is followed by posts as the loop falls asleep. Nothing else wakes the loop.
  bool no_wake_up_is_lost(int rounds) {
    int sent = 0;
    bool in_time = true;
    std::jthread producer([&, remote = this->loop.remote()] {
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
    this->loop.run();
    return in_time;
  }

  std::atomic<int> ran = 0;
};
TYPED_TEST_SUITE(Flood, OnEveryInbox, );

TYPED_TEST(Flood, PostThatRacesTheSleepAfterItWakesTheLoop) {
  EXPECT_TRUE(this->no_wake_up_is_lost(sanitized ? 20 : 300));
}

TYPED_TEST(Flood, SandboxThatWithdrawsMembarrierLosesNoPost) {
  const auto survives = [this] {
    const auto remote = this->loop.remote();
    std::jthread([&] { this->post_flood(remote); }).join();
    refuse_membarrier();
    this->loop.run_for(30ms);
    return this->ran.exchange(0) == flood;
  };
  EXPECT_EXIT(exit_with(survives() && this->no_wake_up_is_lost(20)), ::testing::ExitedWithCode(0),
              "");
}

TYPED_TEST(Flood, ThreadsThatShareARemoteTakeItFromEachOther) {
  // More than a gate has seats for.
  std::array<int, 10> next{};
  std::vector<std::jthread> producers;
  for (const auto remote = std::make_shared<typename TypeParam::Remote>(this->loop.remote());
       int& own : next) {
    producers.emplace_back([&own, remote] {
      for (int turn = 0; turn < 3 * flood; ++turn) {
        remote->post([&own, turn] { own += static_cast<int>(own == turn); });
      }
    });
  }
  this->loop.run();
  for (const int own : next) EXPECT_EQ(own, 3 * flood);
}

TYPED_TEST(Flood, ConstructorOfATaskMayPost) {
  std::jthread([this, remote = this->loop.remote()] {
    this->post_flood(remote);
    remote.post(OnFirstMove<true>([&] { remote.post(this->note("x")); }, this->note("x")));
    remote.post(this->note("last"));
  }).join();
  EXPECT_EQ(this->run(), "x x last");
  EXPECT_EQ(this->ran, flood);
}

TYPED_TEST(Flood, LoopGoesOnWhileTheHolderIsHeldUpInside) {
  std::latch is_inside(1);
  std::latch timer_ran(1);
  const std::jthread producer([&, remote = this->loop.remote()] {
    this->post_flood(remote);
    remote.post(OnFirstMove<true>([&] { is_inside.count_down(), timer_ran.wait(); },
                                  this->note("held up")));
  });
  is_inside.wait();
  this->loop.set_timeout([&] { this->write("timer"), timer_ran.count_down(); }, 20ms);
  EXPECT_EQ(this->run(), "timer held up");
}

TYPED_TEST(Flood, LoopThatEndsInTheMiddleDestroysEveryTaskThatItAccepted) {
  const auto alive = std::make_shared<int>();
  auto own = std::make_unique<TypeParam>();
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
