// After fork(), each process has a loop that works, and neither can harm the other's.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <functional>
#include <latch>
#include <optional>
#include <thread>

#include "support/every_inbox.hpp"
#include "support/system.hpp"
#include "support/typed_loop_test.hpp"

namespace tick::testing {
namespace {

/// As fork(), with a child that dies if it hangs.
pid_t fork_with_time_limit() {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) alarm(60);
  return child;
}

[[noreturn]] void end_child() {
  std::fflush(nullptr);
  exit_with(!::testing::Test::HasFailure());
}

void expect_success_of(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

/// Runs `checks` in a child process, while the parent waits.
void in_child(const std::function<void()>& checks) {
  const pid_t child = fork_with_time_limit();
  if (child != 0) return expect_success_of(child);
  EXPECT_NO_THROW(checks());
  end_child();
}

class Fork : public ::testing::Test, public Notes {
 protected:
  /// With everything open that a loop can open.
  Fork() {
    loop->read_file("/dev/null");
    loop->sleep(1ms);
    loop->run();
    watch = loop->watch(sockets.near, Events::read, [this](Events) {
      write(sockets.receive());
      loop->stop();
    });
    for (int count = 0; count < 10; ++count) loop->run_for(0ms);
  }

  std::string run() {
    loop->run();
    return notes();
  }

  void expect_everything_works() {
    loop->set_timeout([&] { loop->offload([&] { sockets.send("data"); }).then([] {}); }, 2ms);
    EXPECT_EQ(run(), "data");
    const std::jthread producer([&, remote = loop->remote()] {
      std::this_thread::sleep_for(2ms);
      remote.post([&] { write("post"), loop->stop(); });
    });
    EXPECT_EQ(run(), "post");
  }

  SocketPair sockets;
  std::optional<NodeLoop<>> loop{std::in_place};
  WatchHandle watch;
};

TEST_F(Fork, LoopWorksInChildGrandchildAndParent) {
  in_child([&] {
    in_child([&] { expect_everything_works(); });
    expect_everything_works();
    in_child([&] { expect_everything_works(); });
  });
  expect_everything_works();
}

TEST_F(Fork, ChildMayClearOrDestroyWithoutRunning) {
  in_child([&] { loop->close(watch); });
  in_child([&] { loop.reset(); });
  expect_everything_works();
}

TEST_F(Fork, ChildKeepsAWatchThatTheParentClearsFirst) {
  const SocketPair parent_is_done;
  const pid_t child = fork_with_time_limit();
  if (child == 0) {
    for (char letter = 0; read(parent_is_done.near, &letter, 1) != 1;) std::this_thread::yield();
    expect_everything_works();
    end_child();
  }
  loop->clear(watch);
  loop.reset();
  parent_is_done.send("x");
  expect_success_of(child);
}

TEST_F(Fork, ChildsTimerDoesNotMoveTheParents) {
  const pid_t child = fork_with_time_limit();
  if (child == 0) {
    std::this_thread::sleep_for(10ms);
    loop->run_for(50ms);
    loop->set_timeout([] {}, 1h);
    loop->run_for(1ms);
    end_child();
  }
  loop->set_timeout([&] { write("timer"), loop->stop(); }, 100ms);
  EXPECT_EQ(run(), "timer");
  expect_success_of(child);
}

TEST_F(Fork, FromACallbackBothGoOnWithTheRun) {
  pid_t child = -1;
  loop->remote().post([&] {
    child = fork_with_time_limit();
    loop->sleep(1ms).then([&] { return loop->read_file("/dev/null"); }).then([&] {
      write("went on");
      loop->stop();
    });
  });
  EXPECT_EQ(run(), "went on");
  if (child == 0) end_child();
  expect_success_of(child);
}

TEST_F(Fork, DaemonMayCloseEveryDescriptorAndReuseTheNumbers) {
  in_child([&] {
    constexpr int most = 64;
    const int null = open("/dev/null", O_RDONLY);
    for (int fd = 3; fd < most; ++fd) dup2(null, fd);
    loop->sleep(1ms).then(note("timer"));
    EXPECT_EQ(run(), "timer");
    loop.reset();
    for (int fd = 3; fd < most; ++fd) EXPECT_NE(fcntl(fd, F_GETFD), -1) << fd;
  });
}

TEST_F(Fork, UnfinishedWorkIsRejectedInTheChildAndFinishesInTheParent) {
  loop.emplace(LoopOptions{.worker_threads = 1});
  std::latch started(1);
  std::latch forked(1);
  loop->offload([] {}).then(note("finished"));
  loop->offload([&, remote = loop->remote()] { started.count_down(), forked.wait(); })
      .then(note("running"), note_error());
  loop->offload([] {}).then(note("waiting"), note_error());
  started.wait();
  in_child([&] {
    const std::string error =
        " tick: work that was unfinished at a fork() stays with the parent: Operation canceled";
    EXPECT_EQ(run(), "finished" + error + error);
    loop->offload([] {}).then(note("new"));
    EXPECT_EQ(run(), "new");
  });
  in_child([&] { loop.reset(); });
  forked.count_down();
  EXPECT_EQ(run(), "finished running waiting");
}

TEST_F(Fork, RemoteOfAProcessWithOnlyIdleWorkersKeepsTheChildsLoopRunning) {
  loop->clear(watch);
  in_child([&] {  // Where no thread of an earlier test lingers.
    loop->offload([] {});
    loop->run();
    const Remote remote = loop->remote();
    in_child([&] {
      const std::jthread producer([&] {
        std::this_thread::sleep_for(5ms);
        remote.post([&] { write("post"), loop->stop(); });
      });
      EXPECT_EQ(run(), "post");
    });
  });
}

template <std::default_initializable Loop>
class ForkWithProducers : public TypedLoopTest<Loop> {};
TYPED_TEST_SUITE(ForkWithProducers, OnEveryInbox, );

TYPED_TEST(ForkWithProducers, RemoteOfALostThreadKeepsNothingWaiting) {
  std::latch is_full(1);
  auto kept = this->loop.remote(1);
  const std::jthread blocked([&, remote = kept] {
    remote.post(this->note("first"));
    is_full.count_down();
    remote.post(this->note("second"));
  });
  is_full.wait();
  std::this_thread::sleep_for(5ms);
  in_child([&] {
    EXPECT_EQ(this->run(), "first");
    const std::jthread producer([&, remote = std::move(kept)] {
      std::this_thread::sleep_for(2ms);
      for (const char* word : {"a", "b", "c"}) remote.post(this->note(word));
    });
    EXPECT_EQ(this->run(), "a b c");
  });
  in_child([&] { std::destroy_at(&this->loop); });
  kept = {};
  EXPECT_EQ(this->run(), "first second");
}

TYPED_TEST(ForkWithProducers, PostThatIsUnderWayStaysWithTheParent) {
  std::latch is_inside(1);
  std::latch forked(1);
  auto remote = this->loop.remote(2);
  remote.post(this->note("before"));
  std::jthread producer([&] {
    remote.post(
        OnFirstMove<true>([&] { is_inside.count_down(), forked.wait(); }, this->note("during")));
  });
  is_inside.wait();
  in_child([&] {
    EXPECT_TRUE(remote.try_post(this->note("after")));
    remote = {};
    EXPECT_EQ(this->run(), "before after");
  });
  in_child([&] { std::destroy_at(&this->loop); });
  forked.count_down();
  producer.join();
  remote = {};
  EXPECT_EQ(this->run(), "before during");
}

TYPED_TEST(ForkWithProducers, AtAnyMomentOfAStream) {
  if (sanitized) GTEST_SKIP() << "a fork can leave the sanitizer's allocator locked";
  auto remote = this->loop.remote(5000);
  int next = 0;
  bool in_order = true;
  std::jthread producer([&](const std::stop_token& stop) {
    for (int turn = 0; !stop.stop_requested();) {
      turn += remote.try_post([&, turn] { in_order &= next++ == turn; });
      if (turn % 64 == 0) typename TypeParam::Remote(remote).try_post([] {});
    }
  });
  for (int round = 0; round < 40; ++round) {
    for (int count = 0; count < 20; ++count) this->loop.run_for(0ms);
    in_child([&] {
      if (round % 4 == 0) return std::destroy_at(&this->loop);
      remote.post(this->note("child"));
      remote = {};
      EXPECT_EQ(this->run(), "child");
      EXPECT_TRUE(in_order);
    });
  }
  EXPECT_TRUE(in_order);
}

}  // namespace
}  // namespace tick::testing
