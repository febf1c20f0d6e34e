// Descriptors and files, once with io_uring and once with plain epoll.
#include <fcntl.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <future>
#include <system_error>
#include <thread>

#include <tick/testing/loop_fixture.hpp>

#include "support/every_loop.hpp"
#include "support/system.hpp"

namespace tick::testing {
namespace {

std::vector<LoopMaker> on_both_backends() {
  std::vector<LoopMaker> makers;
  for (LoopMaker maker : ring_only(real_time_loops())) {
    const std::string name = maker.name;
    for (const bool io_uring : {true, false}) {
      maker.name = name + (io_uring ? "_io_uring" : "_epoll");
      maker.options.io_uring = io_uring;
      makers.push_back(maker);
    }
  }
  return makers;
}

class Io : public LoopTest {
 protected:
  void SetUp() override {
    if (GetParam().options.io_uring && !system_allows_io_uring()) {
      GTEST_SKIP() << "this system refuses io_uring";
    }
    expect_chosen_backend();
  }

  /// Asks on a new thread, where no earlier loop can have spoilt anything.
  static bool system_allows_io_uring() {
    const auto ask = [] { return GetParam().make({})->common().poll_backend() == "io_uring"; };
    static const bool allows = std::async(std::launch::async, ask).get();
    return allows;
  }

  void expect_chosen_backend() {
    EXPECT_EQ(common.poll_backend(), GetParam().options.io_uring ? "io_uring" : "epoll");
  }

  WatchHandle note_input(const SocketPair& pair) {
    return common.watch(pair.near, Events::read, [&](Events) { write(pair.receive()); });
  }

  /// Takes turns that never sleep, enough for the loop to start relying on io_uring.
  std::string turn(int count = 10) {
    for (; count > 0; --count) loop.run_for(0ms);
    return notes();
  }

  void expect_no_spinning(const std::function<void()>& wait) {
    const auto before = thread_cpu_time();
    const std::uint64_t turns = loop.stats().turns;
    wait();
    EXPECT_LT(thread_cpu_time() - before, 25ms);
    EXPECT_LT(loop.stats().turns - turns, 10U);
  }

  SocketPair sockets;
};
TICK_RUN_ON(, Io, on_both_backends());

TEST_P(Io, DataIsDeliveredInTheVeryNextTurnHoweverQuietItWas) {
  note_input(sockets);
  for (int quiet = 0; quiet < 12; ++quiet) {
    ASSERT_EQ(turn(quiet), "");
    sockets.send("data");
    ASSERT_EQ(turn(1), "data") << "after " << quiet << " quiet turns";
    if (quiet % 3 == 0) loop.run_for(100us);
  }
}

TEST_P(Io, UnreadDataIsReportedEveryTurn) {
  common.watch(sockets.near, Events::read, [&](Events) { write("ready"); });
  turn();
  sockets.send("data");
  EXPECT_EQ(turn(3), "ready ready ready");
  sockets.receive();
  EXPECT_EQ(turn(), "");
}

TEST_P(Io, DescriptorThatIsReadyAlreadyIsSeenByAQuietLoop) {
  const SocketPair other;
  note_input(sockets);
  other.send("early");
  turn();
  note_input(other);
  EXPECT_EQ(turn(1), "early");
}

TEST_P(Io, ModifyChangesWhatIsReportedAndNoneLetsTheLoopEnd) {
  const WatchHandle watch = common.watch(sockets.near, Events::read, [&](Events events) {
    write(std::string(has(events, Events::read) ? "r" : "") +
          (has(events, Events::write) ? "w" : ""));
  });
  EXPECT_EQ(turn(), "");
  common.modify(watch, Events::read_write);
  EXPECT_EQ(turn(1), "w");
  sockets.send("data");
  EXPECT_EQ(turn(1), "rw");
  sockets.fill();
  EXPECT_EQ(turn(1), "r");
  common.modify(watch, Events::none);
  EXPECT_EQ(run(), "");
}

TEST_P(Io, HangUpWakesAReaderAndCloseRunsItsCallbackLater) {
  WatchHandle watch;
  watch = common.watch(sockets.near, Events::read, [&, word = std::string(40, 'x')](Events) {
    loop.close(watch, note("closed"));
    loop.close(watch, note("again"));
    EXPECT_EQ(::close(std::exchange(sockets.near, -1)), -1);
    loop.schedule(Way::microtask, note(word));
  });
  loop.set_timeout([&] { sockets.hang_up(); }, 1ms);
  EXPECT_EQ(run(), std::string(40, 'x') + " closed");
}

TEST_P(Io, ReusingADescriptorInMidBatchDeliversNoStaleEvent) {
  const SocketPair other, quiet;
  const std::array fds{sockets.near, other.near};
  std::array<WatchHandle, 2> watches;
  for (const std::size_t index : {0, 1}) {
    watches[index] = common.watch(fds[index], Events::read, [&, index](Events) {
      write("first");
      for (const WatchHandle watch : watches) common.clear(watch);
      dup2(quiet.near, fds[1 - index]);
      common.watch(fds[1 - index], Events::read, [&](Events) { write("reused"); });
    });
  }
  sockets.send("data");
  other.send("data");
  EXPECT_EQ(turn(), "first");
  for (const WatchHandle stale : watches) common.clear(stale);
  quiet.send("data");
  EXPECT_EQ(turn(1), "reused");
}

TEST_P(Io, ThrowInMidBatchLosesNoEvent) {
  const SocketPair other;
  for (const SocketPair* pair : {&std::as_const(sockets), &other}) {
    common.watch(pair->near, Events::read, [pair](Events) { throw Boom(pair->receive()); });
    pair->send("data");
  }
  for (int event = 0; event < 2; ++event) EXPECT_THROW(loop.run(), Boom);
  EXPECT_EQ(turn(), "");
}

TEST_P(Io, PromisesWaitForEachDirectionAndAreRejectedByClear) {
  const WatchHandle watch = common.watch(sockets.near);
  common.readable(watch).then([&] { write(sockets.receive()); });
  common.writable(watch).then([&] { write("writable"), sockets.send("data"); });
  EXPECT_EQ(run(), "writable data");

  const auto note_cancelled = [&](const std::exception_ptr& error) {
    write(message_of(error).ends_with("canceled") ? "cancelled" : "other");
  };
  common.readable(watch).catch_error(note_cancelled);
  common.clear(watch);
  common.readable(watch).catch_error(note_cancelled);
  EXPECT_EQ(run(), "cancelled cancelled");
}

TEST_P(Io, BadDescriptorIsAClearErrorAndChangesNothing) {
  note_input(sockets);
  for (const int fd : {-1, 1'000'000'000, sockets.near}) {
    EXPECT_THROW(common.watch(fd, Events::read, [](Events) {}), std::system_error) << fd;
  }
  sockets.send("data");
  EXPECT_EQ(turn(), "data");
}

TEST_P(Io, IdleLoopUsesNoCpu) {
  note_input(sockets);
  const Remote remote = loop.remote(1);
  turn();
  expect_no_spinning([&] { loop.run_for(50ms); });
}

TEST_P(Io, DataThatNobodyAwaitsDoesNotKeepASleepingLoopBusy) {
  sockets.send("unread");
  common.readable(common.watch(sockets.near)).then([&] { loop.set_timeout(note("timer"), 50ms); });
  expect_no_spinning([&] { EXPECT_EQ(run(), "timer"); });
}

TEST_P(Io, QuietDescriptorCostsASystemCallOnlyWithoutIoUring) {
  const auto run_quietly = [&] {
    const auto own = GetParam().make(GetParam().options);
    own->common().watch(sockets.near, Events::read, [](Events) {});
    for (int count = 0; count < 100; ++count) {
      if (count == 20) forbid_system_calls();
      own->run_for(0ms);
    }
    exit_with(true);
  };
  const bool io_uring = GetParam().options.io_uring;
  const auto as_expected = [&](int status) {
    return io_uring ? status == 0 : ::testing::KilledBySignal(SIGSYS)(status);
  };
  EXPECT_EXIT(run_quietly(), as_expected, "");
}

TEST_P(Io, SystemThatRefusesIoUringGetsEpoll) {
  const auto works_on_epoll = [&] {
    const auto own = GetParam().make({.io_uring = true});
    own->common().watch(sockets.near, Events::read, [&](Events) { write(sockets.receive()); });
    for (int count = 0; count <= 20; ++count) {
      if (count == 20) sockets.send("data");
      own->run_for(0ms);
    }
    return notes() == "data" && own->common().poll_backend() == "epoll";
  };
  EXPECT_EXIT((refuse_io_uring(), exit_with(works_on_epoll())), ::testing::ExitedWithCode(0), "");
}

TEST_P(Io, LoopCanMoveBetweenThreads) {
  note_input(sockets);
  for (int move = 0; move < 4; ++move) {
    const auto exchange = [&] {
      for (int round = 0; round < 3; ++round) {
        sockets.send("data");
        EXPECT_EQ(turn(1), "data");
        turn();
      }
      expect_chosen_backend();
    };
    move % 2 == 0 ? exchange() : std::thread(exchange).join();
  }
}

TEST_P(Io, EndingALoopInterruptsNoLaterCallAndLeavesNoDescriptor) {
  const std::size_t descriptors = open_descriptors();
  for (const bool ends_elsewhere : {false, true}) {
    auto own = GetParam().make(GetParam().options);
    own->common().watch(sockets.near, Events::read, [](Events) {});
    for (int count = 0; count < 10; ++count) own->run_for(0ms);
    ends_elsewhere ? std::thread([&] { own.reset(); }).join() : own.reset();
  }
  EXPECT_EQ(open_descriptors(), descriptors);
  const int epoll = epoll_create1(0);
  epoll_event event{};
  EXPECT_EQ(epoll_wait(epoll, &event, 1, 100), 0);
  ::close(epoll);
}

TEST_P(Io, LoopThatTakesOverFromAnotherOnThisThreadSeesItsOwnEvents) {
  for (int round = 0; round < 20; ++round) {
    auto own = GetParam().make(GetParam().options);
    own->common().watch(sockets.near, Events::read, [&](Events) { write(sockets.receive()); });
    for (int count = 0; count <= 10; ++count) {
      if (count == 10) sockets.send("data");
      own->run_for(0ms);
    }
    ASSERT_EQ(notes(), "data");
    ASSERT_EQ(own->common().poll_backend(), common.poll_backend());
    for (int count = 0; count < round % 3 * 5; ++count) own->run_for(0ms);
    if (round % 2 == 0) std::thread([&] { own.reset(); }).join();
  }
}

TEST_P(Io, RegularFileAndDevNullAreAlwaysReadyAndStarveNoTimer) {
  for (std::FILE* file : {std::tmpfile(), std::fopen("/dev/null", "r+")}) {
    const WatchHandle watch = common.watch(fileno(file), Events::read, [&](Events events) {
      if (events == Events::read) write("r");
    });
    EXPECT_THROW(common.watch(fileno(file)), std::system_error);
    EXPECT_EQ(turn(3), "r r r");
    common.modify(watch, Events::write);
    loop.set_timeout([&] { write("timer"), common.modify(watch, Events::none); }, 2ms);
    EXPECT_EQ(run(), "timer");
    common.readable(watch).then([&] { return common.writable(watch); }).then(note("both"));
    EXPECT_EQ(run(), "both");
    expect_no_spinning([&] { loop.set_timeout([] {}, 30ms), run(); });
    common.clear(watch);
    std::fclose(file);
  }
}

TEST_P(Io, DestructorCanCloseAWatchWhileTheLoopIsDestroyed) {
  auto own = GetParam().make(GetParam().options);
  const int fd = std::exchange(sockets.near, -1);
  const WatchHandle watch = own->common().watch(fd);
  own->set_timeout(on_destroy([&dying = *own, watch] { dying.close(watch, [] {}); }), 1h);
  own.reset();
  EXPECT_EQ(fcntl(fd, F_GETFD), -1);
}

/// A watched descriptor with data, whose file stays open when it is closed.
class ClosedWhileWatched : public Io {
 protected:
  ClosedWhileWatched() { sockets.send("data"); }
  ~ClosedWhileWatched() override {
    if (is_reused) ::close(fd);
  }

  /// Closes it, and gives its number to a socket with no data.
  void reuse() { is_reused = dup2(quiet.near, fd) == fd; }

  void expect_quiet() {
    const WatchHandle other = note_input(bystander);
    expect_no_spinning([&] { loop.run_for(40ms); });
    bystander.send("only");
    EXPECT_EQ(turn(), "only");
    common.clear(other);
  }

  SocketPair quiet;
  SocketPair bystander;
  int fd = dup(sockets.near);
  bool is_reused = false;
  WatchHandle watch = common.watch(fd, Events::read, [this](Events) { write("event"); });
};
TICK_RUN_ON(, ClosedWhileWatched, on_both_backends());

TEST_P(ClosedWhileWatched, AndThenClearedWakesNeitherTheLoopNorTheNextWatch) {
  reuse();
  common.clear(watch);
  common.watch(fd, Events::read, [&](Events) { write(quiet.receive()); });
  expect_quiet();
  quiet.send("next");
  EXPECT_EQ(turn(), "next");
}

TEST_P(ClosedWhileWatched, AndNeverClearedEndsTheWatch) {
  EXPECT_EQ(turn(2), "event event");
  ::close(fd);
  expect_quiet();
  EXPECT_EQ(run(), "");
}

TEST_P(ClosedWhileWatched, AndReusedRejectsWhoeverWaits) {
  common.readable(watch).catch_error(note_error());
  reuse();
  EXPECT_EQ(run(), "tick: a watched descriptor was closed: Bad file descriptor");
  expect_quiet();
}

TEST_P(ClosedWhileWatched, AndThenModifiedStaysQuiet) {
  reuse();
  common.modify(watch, Events::write);
  expect_quiet();
  EXPECT_EQ(run(), "");
}

TEST_P(ClosedWhileWatched, IsNotClosedAgainUnderItsNextOwner) {
  reuse();
  loop.close(watch, note("closed"));
  EXPECT_EQ(run(), "closed");
  expect_quiet();
  EXPECT_NE(fcntl(fd, F_GETFD), -1);
}

TEST_P(ClosedWhileWatched, CanComeBackUnderTheSameNumber) {
  ::close(fd);
  common.clear(watch);
  is_reused = dup2(sockets.near, fd) == fd;
  common.watch(fd, Events::read, [&](Events) { write(sockets.receive()); });
  EXPECT_EQ(turn(), "data");
}

class File : public Io {
 protected:
  File() { std::ofstream(path) << contents; }
  ~File() override { std::filesystem::remove(path); }

  const std::string path = ::testing::TempDir() + "tick-test-" + std::to_string(getpid());
  const std::string contents = std::string(100'000, 'x') + '\0' + "end";
};
TICK_RUN_ON(, File, on_both_backends());

// In a browser too, where the immediate is a message.
TEST_P(File, AfterReadFileAnImmediateAlwaysBeatsATimeout) {
  common.read_file(path).then([&](const std::string& text) {
    EXPECT_TRUE(text == contents);
    write(std::string(to_string(common.phase())));
    loop.set_timeout(note("timeout"), 0ms);
    loop.schedule(Way::task, note("immediate"));
    loop.spend(2ms);
  });
  EXPECT_EQ(run(), "poll immediate timeout");
}

TEST_P(File, ThatReportsNoSizeIsReadWhole) {
  common.read_file("/proc/self/status").then([&](const std::string& text) {
    write(text.starts_with("Name:") && text.ends_with("\n") ? "whole" : text);
  });
  EXPECT_EQ(run(), "whole");
}

TEST_P(File, ThatCannotBeReadRejectsWithTheCause) {
  const auto error_of = [&](const std::string& bad) {
    common.read_file(bad).catch_error(note_error());
    return run();
  };
  EXPECT_EQ(error_of(path + "x"), "tick: cannot open " + path + "x: No such file or directory");
  EXPECT_EQ(error_of("/"), "tick: cannot read /: Is a directory");
  EXPECT_TRUE(error_of(path + '\0' + "x").ends_with("Invalid argument"));
}

}  // namespace
}  // namespace tick::testing
