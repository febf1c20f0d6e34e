#include "support/process.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

#include "support/interrupt.hpp"
#include "support/progress.hpp"

namespace tickbench {
namespace {

using End = ProcessResult::End;

Command shell(const std::string& script) { return {.arguments = {"/bin/sh", "-c", script}}; }

bool ends_soon(const std::string& pid) {
  for (int tries = 0; tries < 500; ++tries) {
    std::string number, name, state;
    std::ifstream("/proc/" + pid + "/stat") >> number >> name >> state;
    if (state.empty() || state == "Z") return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

TEST(Process, KeepsOutputAndErrorsApart) {
  const auto result = run_process(shell("echo out; echo err >&2"));
  EXPECT_EQ(result.end, End::succeeded);
  EXPECT_EQ(result.output, "out\n");
  EXPECT_EQ(result.errors, "err\n");
  EXPECT_EQ(result.failure, "");
}

TEST(Process, OurVariableReplacesAnInheritedOne) {
  setenv("TICKBENCH_TEST", "inherited", 1);
  const auto result =
      run_process({.arguments = {"/usr/bin/env"}, .environment = {"TICKBENCH_TEST=ours"}});
  EXPECT_NE(result.output.find("TICKBENCH_TEST=ours"), std::string::npos);
  EXPECT_EQ(result.output.find("TICKBENCH_TEST=inherited"), std::string::npos);
}

TEST(Process, FailureNamesItsCause) {
  EXPECT_EQ(run_process(shell("echo one >&2; echo two >&2; exit 3")).failure,
            "exited with status 3: two");
  EXPECT_EQ(run_process(shell("kill -KILL $$")).failure, "crashed (Killed)");
  EXPECT_EQ(run_process({.arguments = {"/no/such/program"}}).failure,
            "could not start: No such file or directory");
}

TEST(Process, TimeLimitEndsItsChildrenToo) {
  Command command = shell("sleep 100 & printf $!; wait");
  command.time_limit = Seconds(0.5);
  const auto result = run_process(command);
  EXPECT_EQ(result.end, End::timed_out);
  ASSERT_FALSE(result.output.empty());
  EXPECT_TRUE(ends_soon(result.output));
}

TEST(Process, ADaemonThatLeftItsGroupEndsToo) {
  const auto result = run_process(shell("echo $(setsid sh -c 'sleep 100 >&2 & echo $!')"));
  EXPECT_EQ(kill(std::stoi(result.output), 0), -1);
}

TEST(Process, MarkerEndsAProgramThatNeverExits) {
  Command command = shell("echo finished >&2; sleep 100");
  command.done_marker = "finished";
  EXPECT_EQ(run_process(command).end, End::succeeded);
}

TEST(Process, EndlessOutputIsCutOff) {
  EXPECT_EQ(run_process(shell("yes")).failure, "printed more than 256 MB");
}

TEST(Process, InterruptEndsItAndTheFlagGoesWithTheGuard) {
  {
    const InterruptGuard guard;
    std::raise(SIGINT);
    EXPECT_EQ(run_process(shell("sleep 100")).end, End::interrupted);
    EXPECT_EQ(interrupting_signal(), SIGINT);
  }
  EXPECT_EQ(interrupting_signal(), 0);
}

TEST(Process, AHangUpInterruptsExceptUnderNohup) {
  const auto caught_with = [](sighandler_t inherited) {
    std::signal(SIGHUP, inherited);
    const InterruptGuard guard;
    std::raise(SIGHUP);
    return interrupting_signal();
  };
  EXPECT_EQ(caught_with(SIG_IGN), 0);
  EXPECT_EQ(caught_with(SIG_DFL), SIGHUP);
}

TEST(Progress, LineShowsTheTimeLeftAndFitsTheTerminal) {
  EXPECT_EQ(progress_line(0.25, Seconds(30), "a/b/1", 80),
            "[####............]  25% 1:30 left  a/b/1");
  EXPECT_EQ(progress_line(0, Seconds(0), "a/b/1", 28), "[................]   0% -:--");
}

}  // namespace
}  // namespace tickbench
