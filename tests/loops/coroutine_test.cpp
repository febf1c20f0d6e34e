#include <array>
#include <memory>

#include <tick/browser_loop.hpp>
#include <tick/deque_queue.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/node_loop.hpp>

#include "support/heap.hpp"
#include "support/typed_loop_test.hpp"

namespace tick::testing {
namespace {

using Legacy = LegacyNodeLoop<RingQueue, VirtualClock>;
using EachVariant = ::testing::Types<
    NodeLoop<RingQueue, VirtualClock>, Legacy, BrowserLoop<RingQueue, VirtualClock>,
    NodeLoop<DequeQueue, VirtualClock, NodeDelay, LaneInbox, NoObserver, Policies<QueuedJobs>>>;

template <std::default_initializable Loop>
class Coroutine : public TypedLoopTest<Loop> {};
TYPED_TEST_SUITE(Coroutine, EachVariant, );

TYPED_TEST(Coroutine, StartsAtOnceAndEachAwaitCostsItsJobs) {
  [](TypeParam& own, Notes& log) -> Promise<void> {
    log.write("start");
    co_await plain(0);
    log.write("plain");
    co_await own.resolve();
    log.write("promise");
  }(this->loop, *this);
  Promise<void> ruler = this->loop.resolve();
  for (const char* job : {"1", "2", "3", "4"}) ruler = ruler.then(this->note(job));
  this->write("main");
  const bool legacy = std::same_as<TypeParam, Legacy>;
  EXPECT_EQ(this->run(),
            legacy ? "start main plain 1 2 3 promise 4" : "start main plain 1 promise 2 3 4");
}

TYPED_TEST(Coroutine, LoneCoroutineStillGivesWayToAMicrotaskThatItQueues) {
  [](TypeParam& own, Notes& log) -> Promise<void> {
    for (int count = 0; count < 1000; ++count) co_await plain(count);
    own.queue_microtask(log.note("microtask"));
    co_await plain(0);
    log.write("resumed");
  }(this->loop, *this);
  EXPECT_EQ(this->run(), "microtask resumed");
}

TYPED_TEST(Coroutine, AwaitCostsItsJobsAgainOnceAnotherJobWaits) {
  [](TypeParam& own, Notes& log) -> Promise<void> {
    int sum = 0;
    for (int count = 1; count <= 1000; ++count) sum += co_await own.resolve(count);
    Promise<void> ruler = own.resolve();
    for (const char* job : {"1", "2", "3", "4"}) ruler = ruler.then(log.note(job));
    sum += co_await own.resolve(1);
    log.write(std::to_string(sum));
  }(this->loop, *this);
  const bool legacy = std::same_as<TypeParam, Legacy>;
  EXPECT_EQ(this->run(), legacy ? "1 2 3 500501 4" : "1 500501 2 3 4");
}

TYPED_TEST(Coroutine, RejectionIsThrownAtTheAwaitAndAThrowRejects) {
  const Promise<void> done = [](TypeParam& own, Notes& log) -> Promise<void> {
    const Promise<void> failed = own.reject(Boom("awaited"));
    try {
      co_await failed;
    } catch (const Boom& error) {
      log.write(error.what());
    }
    throw Boom("thrown");
  }(this->loop, *this);
  done.catch_error(this->note_error());
  EXPECT_EQ(this->run(), "awaited thrown");
}

TYPED_TEST(Coroutine, PassesMoveOnlyValuesAndAdoptsAReturnedPromise) {
  using Box = std::unique_ptr<int>;
  const auto twice = [](TypeParam& own, Promise<Box> input) -> Promise<Box> {
    Box box = co_await input;
    *box *= 2;
    co_return own.resolve(std::move(box));
  };
  twice(this->loop, twice(this->loop, this->loop.resolve(std::make_unique<int>(3))))
      .then([this](const Box& box) { this->note_value()(*box); });
  EXPECT_EQ(this->run(), "12");
}

TYPED_TEST(Coroutine, SleepsOnATimerAndYieldsToATask) {
  [](TypeParam& own, TypedLoopTest<TypeParam>& log) -> Promise<void> {
    co_await own.sleep(5ms);
    own.resolve().then([] {}).then([] {}).then([] {}).then([] {}).then(log.note("jobs"));
    co_await own.yield();
    log.note_time("yielded")();
  }(this->loop, *this);
  EXPECT_EQ(this->run(), "jobs yielded@5");
}

TYPED_TEST(Coroutine, LargeFrameIsFreedWithTheLoop) {
  const Census census;
  auto doomed = std::make_unique<TypeParam>();
  [](TypeParam& own, const Census& counted) -> Promise<void> {
    std::array<std::shared_ptr<int>, 2000> shares;
    shares.back() = counted.share();
    co_await own.sleep(1h);
    ++*shares.back();
  }(*doomed, census);
  doomed->run_for(1ms);
  EXPECT_EQ(census.alive(), 1);
  doomed.reset();
  EXPECT_EQ(census.alive(), 0);
  EXPECT_EQ(census.runs(), 0);
}

TYPED_TEST(Coroutine, EndlessAwaitingCanBeStopped) {
  [](TypeParam& /*own*/) -> Promise<void> {
    for (;;) co_await plain(0);
  }(this->loop);
  this->loop.on_stall(100us, [this](const Stats&) { this->write("stalled"), this->loop.stop(); });
  EXPECT_EQ(this->run(), "stalled");
}

template <std::size_t Bytes>
Promise<void> hold_buffer(std::derived_from<PromiseFactory> auto& own, int& sum) {
  std::array<volatile char, Bytes> buffer;
  buffer.front() = 1;
  buffer.back() = 2;
  co_await own.resolve();
  sum += buffer.front() + buffer.back();
}

TEST(LargeFrames, AreReusedAndGivenBack) {
  NodeLoop<> loop;
  int sum = 0;
  const auto round = [&] {
    for (int count = 0; count < 4; ++count) {
      hold_buffer<8192>(loop, sum), hold_buffer<20'000>(loop, sum), hold_buffer<300'000>(loop, sum);
    }
    loop.run();
  };
  const std::ptrdiff_t held = heap::live_bytes();
  round();
  const std::uint64_t allocations = heap::allocations();
  round();
  EXPECT_EQ(heap::allocations(), allocations);
  EXPECT_EQ(sum, 2 * 12 * 3);
  loop.trim();
  EXPECT_LT(heap::live_bytes() - held, 50'000);
}

}  // namespace
}  // namespace tick::testing
