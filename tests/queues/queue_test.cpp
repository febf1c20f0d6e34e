#include <tick/deque_queue.hpp>
#include <tick/intrusive_queue.hpp>
#include <tick/ring_queue.hpp>
#include <tick/testing/queue_suite.hpp>

TICK_TEST_QUEUE(ring, tick::RingQueue);
TICK_TEST_QUEUE(intrusive, tick::IntrusiveQueue);
TICK_TEST_QUEUE(deque, tick::DequeQueue);
#if TICK_HAS_MOODYCAMEL
#include <tick/lock_free_queue.hpp>
TICK_TEST_QUEUE(lockfree, tick::LockFreeQueue);
#endif

namespace tick::testing {
namespace {

class CallerOwnedNode : public ::testing::Test, public Notes {};

TEST_F(CallerOwnedNode, TakesItsPlaceOnceAmongPooledTasks) {
  IntrusiveQueue::Node node(note("node"));
  IntrusiveQueue queue;
  queue.push(note("before"));
  queue.push(node);
  queue.push(note("after"));
  queue.push(node);
  EXPECT_TRUE(node.queued());
  queue.run(SIZE_MAX);
  EXPECT_FALSE(node.queued());
  EXPECT_EQ(notes(), "before node after");
}

TEST_F(CallerOwnedNode, MayPushItselfAndOutliveTheQueue) {
  auto queue = std::make_unique<IntrusiveQueue>();
  IntrusiveQueue::Node<std::function<void()>> node([&] { write("node"), queue->push(node); });
  queue->push(node);
  EXPECT_EQ(queue->run(3), 3U);
  queue.reset();
  EXPECT_FALSE(node.queued());
  EXPECT_EQ(notes(), "node node node");
}

TEST_F(CallerOwnedNode, DestroyedWhileQueuedIsAClearError) {
  const auto misuse = [] {
    IntrusiveQueue queue;
    IntrusiveQueue::Node node([] {});
    queue.push(node);
  };
  EXPECT_DEATH(misuse(), "destroyed while queued");
}

TEST(Function, OwnsSmallAndLargeCallablesAcrossMoves) {
  const Census census;
  Task small = [share = census.share()] { *share += 1; };
  Task large = [share = census.share(), step = std::array<int, 20>{10}] { *share += step[0]; };
  std::swap(small, large);
  small();
  EXPECT_EQ(census.runs(), 10);
  small = std::move(large);
  EXPECT_EQ(census.alive(), 1);
  small();
  EXPECT_EQ(census.runs(), 11);
  small = {};
  EXPECT_FALSE(small);
  EXPECT_EQ(census.alive(), 0);
}

}  // namespace
}  // namespace tick::testing
