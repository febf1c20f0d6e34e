// How much memory the loops hold, and what they do without any.
#include <cstdlib>
#include <fstream>
#include <optional>

#include <tick/testing/loop_fixture.hpp>

#include "support/every_loop.hpp"
#include "support/heap.hpp"
#include "support/system.hpp"

namespace tick::testing {
namespace {

constexpr std::ptrdiff_t mebibyte = 1 << 20;

class Memory : public LoopTest {};
TICK_RUN_ON(, Memory, virtual_time_loops());

TEST_P(Memory, WarmLoopAllocatesNothing) {
  if (!traits().reuses_memory) GTEST_SKIP() << "this queue allocates as it grows and shrinks";
  int runs = 0;
  const auto count = [&] { ++runs; };
  const auto round = [&] {
    for (int index = 0; index < 300; ++index) {
      for (const Way way : fifo_ways) loop.schedule(way, count);
      loop.clear(loop.set_timeout(count, 1ms * index));
      loop.await(common.resolve(1).then([](int value) { return value; }), count);
    }
    loop.run();
  };
  for (int warm_up = 0; warm_up < 8; ++warm_up) round();
  const std::uint64_t before = heap::allocations();
  for (int warm = 0; warm < 4; ++warm) round();
  EXPECT_EQ(heap::allocations(), before);
  EXPECT_EQ(runs, 12 * 300 * 7);
}

TEST_P(Memory, FollowsTheLiveCountWithinOneTurn) {
  for (const Way way : clearable_ways) {
    int runs = 0;
    const auto churn = [&](int count) {
      for (int index = 0; index < count; ++index) {
        loop.clear(loop.schedule(way, [&] { runs = -1; }));
        if (index % 1000 == 0) loop.schedule(way, [&] { ++runs; });
      }
    };
    churn(5000);
    const std::ptrdiff_t before = heap::live_bytes();
    churn(20'000);
    EXPECT_LT(heap::live_bytes() - before, 20'000) << way;
    loop.run();
    EXPECT_EQ(runs, 25) << way;
  }
}

TEST_P(Memory, ClearingATimerFreesItsClosureAtOnce) {
  loop.clear(loop.set_timeout(census.closure(), 1h));
  EXPECT_EQ(census.alive(), 0);
}

TEST_P(Memory, IsGivenBackUnaskedAfterABurst) {
  const std::ptrdiff_t before = heap::live_bytes();
  for (int count = 0; count < 100'000; ++count) {
    for (const Way way : {Way::tick, Way::task, Way::timeout}) loop.schedule(way, [] {});
    common.resolve().then([] {});
  }
  ASSERT_GT(heap::live_bytes() - before, 16 * mebibyte);
  loop.run();
  // Each ring that was used keeps the segment of 2 MiB that it stands in.
  EXPECT_LT(heap::live_bytes() - before, (traits().keeps_last_block ? 7 : 1) * mebibyte);
}

/// Makes calls of every kind, and counts those that were accepted and those that ran.
struct Ledger {
  void attempt(const std::invocable auto& call) {
    try {
      call();
      ++accepted;
    } catch (const std::bad_alloc&) {
      ++refused;
    }
  }

  void call_everything(AnyLoop& loop, int socket) {
    const auto count = [this] { ++ran; };
    AnyLoop::Common& common = loop.common();
    for (const Way way : all_ways) attempt([&] { loop.schedule(way, count); });
    attempt([&] { loop.set_timeout(count, 1ms * accepted); });
    attempt([&] { common.resolve().then(count); });
    attempt([&] { loop.schedule(Way::microtask, count); });
    attempt([&] { loop.await(common.resolve(1), count); });
    attempt([&] { common.all(std::vector{common.resolve(1), common.resolve(2)}).then(count); });
    attempt([&] { loop.remote(1).post(count); });
    if (watch.id != 0) return;
    attempt([&] {
      watch = common.watch(socket, Events::write, [this, &common](Events) {
        ++ran;
        common.clear(watch);
      });
    });
  }

  int accepted = 0;
  int refused = 0;
  int ran = 0;
  WatchHandle watch;
};

TEST_P(Memory, FailureAtEachAllocationInTurnLosesNothingAccepted) {
  const SocketPair sockets;
  const std::size_t descriptors = open_descriptors();
  std::uint64_t allowed = 0;
  for (bool struck = true; struck; ++allowed) {
    const std::ptrdiff_t before = heap::live_bytes();
    Ledger ledger;
    std::unique_ptr<AnyLoop> fresh;
    {
      const heap::Shortage shortage(allowed);
      try {
        fresh = GetParam().make({.io_uring = false});
        for (int round = 0; round < 2; ++round) ledger.call_everything(*fresh, sockets.near);
        fresh->run();
      } catch (const std::bad_alloc&) {
        ++ledger.refused;
      }
      struck = shortage.has_struck();
    }
    const bool did_without = traits().queues_jobs && struck;
    ASSERT_TRUE((ledger.refused > 0) == struck || did_without) << "allocation " << allowed;
    if (fresh) {
      ledger.call_everything(*fresh, sockets.near);
      fresh->run();
    }
    ASSERT_EQ(ledger.ran, ledger.accepted) << "allocation " << allowed;
    fresh.reset();
    ASSERT_EQ(heap::live_bytes(), before) << "allocation " << allowed;
  }
  EXPECT_GT(allowed, 20U);
  EXPECT_EQ(open_descriptors(), descriptors);
}

/// Schedules until that fails, then runs the loop with memory still short.
bool runs_all_it_accepted(AnyLoop& loop) {
  Ledger ledger;
  for (const Way way : all_ways) {
    for (const int before = ledger.refused; ledger.refused == before;) {
      ledger.attempt([&] { loop.schedule(way, [&] { ++ledger.ran; }); });
    }
  }
  ledger.attempt([&] { loop.run(), ++ledger.ran; });
  return ledger.accepted > 1000 && ledger.ran == ledger.accepted;
}

TEST_P(Memory, FullQueuesRunWithNoMemoryLeft) {
  for (const Way way : all_ways) loop.schedule(way, [] {});
  loop.run();
  std::optional<heap::Shortage> shortage(100);
  const bool passed = runs_all_it_accepted(loop);
  shortage.reset();
  EXPECT_TRUE(passed);
}

TEST_P(Memory, UnderARealAddressSpaceCapEverythingAcceptedRuns) {
  if (sanitized) GTEST_SKIP() << "the sanitizer's own allocator aborts";
  EXPECT_EXIT(
      {
        allow_only_this_much_more_address_space(4 * mebibyte);
        exit_with(runs_all_it_accepted(loop));
      },
      ::testing::ExitedWithCode(0), "");
}

TEST_P(Memory, CombinatorThatFailsHalfwayReportsNoRejection) {
  const auto [pending, resolver] = common.with_resolvers();
  std::vector inputs(1000, pending);
  inputs.push_back(common.reject(Boom()));
  inputs.back().catch_error([] {});
  std::uint64_t allowed = 0;
  for (bool failed = true; failed; ++allowed) {
    const heap::Shortage shortage(allowed);
    try {
      common.race(inputs).catch_error([] {});
      failed = false;
    } catch (const std::bad_alloc&) {
    }
  }
  EXPECT_GT(allowed, 3U);
  resolver.reject(Boom());
  EXPECT_NO_THROW(loop.run());
}

TEST_P(Memory, SettledCombinatorLetsGoOfItsValueAndItsLosers) {
  using Share = std::shared_ptr<int>;
  const auto lasting = common.with_resolvers<Share>();
  const Promise<Share>& never_settled = lasting.promise;
  const auto round = [&] {
    const auto [winner, win] = common.with_resolvers<Share>();
    const std::vector early{never_settled, common.resolve(census.share()), never_settled};
    const std::vector late{never_settled, winner, never_settled};
    for (const auto& inputs : {early, late}) common.race(inputs), common.any(inputs);
    common.all(std::vector{never_settled, common.reject<Share>(Boom())}).catch_error([] {});
    win.resolve(census.share());
    loop.run();
  };
  for (int warm_up = 0; warm_up < 200; ++warm_up) round();
  const std::ptrdiff_t before = heap::live_bytes();
  for (int count = 0; count < 2000; ++count) round();
  EXPECT_LT(heap::live_bytes() - before, 40'000);
  EXPECT_EQ(census.alive(), 0);
}

TEST_P(Memory, LoserLeavesTheOtherHandlersOfItsPromiseInOrder) {
  for (unsigned losers = 0; losers < 1U << 5; ++losers) {
    const auto [shared, resolver] = common.with_resolvers();
    std::vector<Resolver<void>> rivals;
    std::string expected;
    for (int place = 0; place < 5; ++place) {
      if (place == 2) shared.then([] {}).then(note("then")), expected += " then";
      const auto [rival, settle] = common.with_resolvers();
      common.race(std::vector{shared, rival}).then(note(std::to_string(place)));
      rivals.push_back(settle);
      if ((losers >> place & 1) == 0) expected += " " + std::to_string(place);
    }
    for (const int place : {3, 0, 4, 1, 2}) {
      if ((losers >> place & 1) != 0) rivals[place].resolve();
    }
    run();
    shared.then([] {}).then(note("last"));
    resolver.resolve();
    EXPECT_EQ(" " + run(), expected + " last") << losers;
  }
}

TEST_P(Memory, BurstLeavesNoAdviceOnTheHeap) {
  const auto advised_mappings = [] {
    std::ifstream maps("/proc/self/smaps");
    int count = 0;
    for (std::string line; std::getline(maps, line);) {
      count += line.starts_with("VmFlags:") && line.find(" hg") != std::string::npos;
    }
    return count;
  };
  void* volatile block = std::malloc(16 * mebibyte);  // From now on glibc keeps such in its heap.
  std::free(block);
  const int before = advised_mappings();
  for (int count = 0; count < 100'000; ++count) loop.schedule(Way::tick, [] {});
  block = std::malloc(8 * mebibyte);
  owner.reset();
  EXPECT_EQ(advised_mappings(), before);
  std::free(block);
}

}  // namespace
}  // namespace tick::testing
