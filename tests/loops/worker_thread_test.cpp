// What each loop does with other threads, and its workers.
#include <gtest/gtest.h>
#include <pthread.h>

#include <csignal>
#include <latch>
#include <system_error>
#include <thread>

#include <tick/browser_loop.hpp>
#include <tick/legacy_node_loop.hpp>
#include <tick/node_loop.hpp>

#include "support/system.hpp"
#include "support/typed_loop_test.hpp"

namespace tick::testing {
namespace {

template <std::default_initializable Loop>
class Threads : public TypedLoopTest<Loop> {};
using RealTimeLoops = ::testing::Types<NodeLoop<>, LegacyNodeLoop<>, BrowserLoop<>>;
TYPED_TEST_SUITE(Threads, RealTimeLoops, );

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

bool is_blocked(int signal) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  return sigismember(&mask, signal) == 1;
}

TYPED_TEST(Threads, WorkersBlockSignalsAndTheLoopsThreadKeepsItsMask) {
  for (const int signal : {SIGINT, SIGTERM, SIGCHLD, SIGPIPE, SIGALRM, SIGRTMIN, SIGRTMAX}) {
    const bool was_blocked = is_blocked(signal);
    this->loop.offload([signal] { return is_blocked(signal); }).then(this->note_value());
    EXPECT_EQ(is_blocked(signal), was_blocked);
    EXPECT_EQ(this->run(), "1") << signal;
  }
}

/// While it lives, no thread can start, because there is no room for its stack.
class NoMoreThreads {
 public:
  NoMoreThreads() {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t huge;
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, std::size_t{1} << 60);
    pthread_setattr_default_np(&huge);
    pthread_attr_destroy(&huge);
  }
  NoMoreThreads(const NoMoreThreads&) = delete;
  ~NoMoreThreads() {
    pthread_setattr_default_np(&usual_);
    pthread_attr_destroy(&usual_);
  }

 private:
  pthread_attr_t usual_{};
};

TYPED_TEST(Threads, WhenNoThreadCanStartWorkGoesToThoseThatDidOrIsRefused) {
  {
    const NoMoreThreads limit;
    EXPECT_THROW(this->loop.offload([] {}), std::system_error);
    EXPECT_EQ(this->run(), "");
  }
  std::latch all_submitted(1);
  this->loop.offload([&] { all_submitted.wait(); });
  const NoMoreThreads limit;
  for (const int number : {1, 2, 3}) {
    EXPECT_NO_THROW(this->loop.offload([number] { return number; }).then(this->note_value()));
  }
  all_submitted.count_down();
  EXPECT_EQ(this->run(), "1 2 3");
}

}  // namespace
}  // namespace tick::testing
