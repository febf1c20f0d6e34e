// What every TaskQueue must do. Include it in one source file, and there write
//   TICK_TEST_QUEUE(mine, MyQueue);
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <memory>
#include <random>

#include <tick/task_queue.hpp>
#include <tick/testing/probes.hpp>

namespace tick::testing {

template <TaskQueue Queue>
class QueueContract : public ::testing::Test, public Notes {
 protected:
  std::size_t drain() { return queue->run(SIZE_MAX); }

  /// Pushes a closure of about this size, which checks its own bytes and its turn.
  template <std::size_t Bytes, std::size_t Alignment = 8>
  void push_checked() {
    struct alignas(Alignment) Checked {
      void operator()() const {
        const bool aligned = reinterpret_cast<std::uintptr_t>(this) % Alignment == 0;
        const auto filler = static_cast<std::uint8_t>(turn);
        const bool intact = bytes.front() == filler && bytes.back() == filler;
        test->faults += !aligned || !intact || turn != test->finished;
        ++test->finished;
      }
      QueueContract* test;
      std::size_t turn;
      std::array<std::uint8_t, Bytes> bytes;
    };
    Checked task{this, pushed++, {}};
    task.bytes.fill(static_cast<std::uint8_t>(task.turn));
    queue->push(task);
  }

  std::size_t pushed = 0;
  std::size_t finished = 0;
  int faults = 0;
  Census census;
  std::unique_ptr<Queue> queue = std::make_unique<Queue>();
};

TYPED_TEST_SUITE_P(QueueContract);

TYPED_TEST_P(QueueContract, RunsInTheOrderPushed) {
  EXPECT_TRUE(this->queue->empty());
  for (int count = 0; count < 20'000; ++count) this->template push_checked<8>();
  EXPECT_EQ(this->finished, 0U);
  EXPECT_EQ(this->queue->size(), 20'000U);
  EXPECT_EQ(this->drain(), 20'000U);
  EXPECT_EQ(this->finished, 20'000U);
  EXPECT_EQ(this->faults, 0);
  EXPECT_TRUE(this->queue->empty());
}

TYPED_TEST_P(QueueContract, RunsNoMoreThanTheLimit) {
  for (int count = 0; count < 1000; ++count) this->template push_checked<8>();
  for (const std::size_t limit : {0, 1, 127, 128, 129, 300}) {
    const std::size_t before = this->finished;
    EXPECT_EQ(this->queue->run(limit), limit);
    EXPECT_EQ(this->finished, before + limit);
  }
  EXPECT_EQ(this->queue->run(1000), 315U);
  EXPECT_EQ(this->queue->run(1), 0U);
}

TYPED_TEST_P(QueueContract, RunningTaskStaysInPlaceWhileItPushes) {
  this->queue->push([this, word = std::string(100, 'x')] {
    for (int count = 0; count < 20'000; ++count) this->template push_checked<8>();
    this->write(word);
  });
  this->queue->push([this] { this->write(std::to_string(this->finished)); });
  EXPECT_EQ(this->drain(), 20'002U);
  EXPECT_EQ(this->notes(), std::string(100, 'x') + " 0");
  EXPECT_EQ(this->faults, 0);
}

TYPED_TEST_P(QueueContract, LongChainNeedsNoDeepStack) {
  struct Link {
    void operator()() const {
      if (left > 1) queue->push(Link{queue, left - 1});
    }
    TypeParam* queue;
    int left;
  };
  this->queue->push(Link{this->queue.get(), 300'000});
  EXPECT_EQ(this->drain(), 300'000U);
}

TYPED_TEST_P(QueueContract, TakesMoveOnlyClosures) {
  this->queue->push([this, word = std::make_unique<std::string>("moved")] { this->write(*word); });
  this->drain();
  EXPECT_EQ(this->notes(), "moved");
}

TYPED_TEST_P(QueueContract, TakesLargeAndOverAlignedClosures) {
  for (int round = 0; round < 50; ++round) {
    this->template push_checked<1>();
    this->template push_checked<1, 16>();
    this->template push_checked<1, 128>();
    this->template push_checked<1000>();
    this->template push_checked<1, 4096>();
    this->template push_checked<40'000>();
  }
  EXPECT_EQ(this->drain(), 300U);
  EXPECT_EQ(this->faults, 0);
}

TYPED_TEST_P(QueueContract, ClosureMayPointIntoItself) {
  struct Pointing {
    explicit Pointing(int& counter) : faults(&counter) {}
    Pointing(Pointing&& other) noexcept : faults(other.faults) {}
    void operator()() const { *faults += self != this; }
    int* faults;
    Pointing* self = this;
  };
  for (int count = 0; count < 5000; ++count) this->queue->push(Pointing(this->faults));
  EXPECT_EQ(this->drain(), 5000U);
  EXPECT_EQ(this->faults, 0);
}

TYPED_TEST_P(QueueContract, ThrowingTaskIsDestroyedAndTheRestStay) {
  this->queue->push(this->note("before"));
  this->queue->push([share = this->census.share()] { throw Boom(); });
  this->queue->push(this->note("after"));
  EXPECT_THROW(this->drain(), Boom);
  EXPECT_EQ(this->census.alive(), 0);
  EXPECT_EQ(this->queue->size(), 1U);
  EXPECT_EQ(this->drain(), 1U);
  EXPECT_EQ(this->notes(), "before after");
}

TYPED_TEST_P(QueueContract, ThrowingConstructorChangesNothing) {
  const OnCopy thrower([] { throw Boom(); });
  this->queue->push(this->note("before"));
  EXPECT_THROW(this->queue->push(thrower), Boom);
  this->queue->push(this->note("after"));
  EXPECT_EQ(this->drain(), 2U);
  EXPECT_EQ(this->notes(), "before after");
}

TYPED_TEST_P(QueueContract, ConstructorAndDestructorMayPush) {
  const OnCopy pusher([this] { this->queue->push(this->note("constructor")); });
  this->queue->push(pusher);
  this->queue->push(on_destroy([this] { this->queue->push(this->note("destructor")); }));
  EXPECT_EQ(this->drain(), 4U);
  EXPECT_EQ(this->notes(), "constructor destructor");
}

TYPED_TEST_P(QueueContract, DestructionFreesPendingTasksWithoutRunningThem) {
  for (int count = 0; count < 5000; ++count) this->queue->push(this->census.closure());
  this->queue->push(
      on_destroy([this, &dying = *this->queue] { dying.push(this->census.closure()); }));
  this->queue->run(10);
  EXPECT_EQ(this->census.alive(), 4990);
  this->queue.reset();
  EXPECT_EQ(this->census.alive(), 0);
  EXPECT_EQ(this->census.runs(), 10);
}

TYPED_TEST_P(QueueContract, TrimLeavesNothingSpare) {
  for (int count = 0; count < 20'000; ++count) this->template push_checked<8>();
  this->drain();
  this->queue->trim();
  EXPECT_EQ(this->queue->spare_bytes(), 0U);
}

// The model is a pair of counters: tasks must finish in the order of their numbers.
TYPED_TEST_P(QueueContract, AgreesWithAPlainModel) {
  std::mt19937 random(1);
  for (int step = 0; step < 20'000; ++step) {
    const std::size_t waiting = this->pushed - this->finished;
    const auto choice = random() % 64;
    if (choice < 30) {
      this->template push_checked<1>();
    } else if (choice < 50) {
      this->template push_checked<200, 32>();
    } else if (choice < 55) {
      this->template push_checked<3000>();
    } else if (choice < 58 && waiting > 0) {
      this->queue->drop_front();
      ++this->finished;
    } else if (choice == 58) {
      this->queue->trim();
    } else {
      const std::size_t limit = random() % 22;
      ASSERT_EQ(this->queue->run(limit), std::min(limit, waiting)) << "step " << step;
    }
    ASSERT_EQ(this->queue->size(), this->pushed - this->finished) << "step " << step;
    ASSERT_EQ(this->queue->empty(), this->pushed == this->finished) << "step " << step;
    ASSERT_EQ(this->faults, 0) << "step " << step;
  }
}

REGISTER_TYPED_TEST_SUITE_P(QueueContract, RunsInTheOrderPushed, RunsNoMoreThanTheLimit,
                            RunningTaskStaysInPlaceWhileItPushes, LongChainNeedsNoDeepStack,
                            TakesMoveOnlyClosures, TakesLargeAndOverAlignedClosures,
                            ClosureMayPointIntoItself, ThrowingTaskIsDestroyedAndTheRestStay,
                            ThrowingConstructorChangesNothing, ConstructorAndDestructorMayPush,
                            DestructionFreesPendingTasksWithoutRunningThem, TrimLeavesNothingSpare,
                            AgreesWithAPlainModel);

}  // namespace tick::testing

/// At global scope, with a type that is named from there.
#define TICK_TEST_QUEUE(name, Queue)                              \
  namespace tick::testing {                                       \
  INSTANTIATE_TYPED_TEST_SUITE_P(name, QueueContract, ::Queue, ); \
  }                                                               \
  static_assert(::tick::TaskQueue<::Queue>)
