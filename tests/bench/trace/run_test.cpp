// What the recordings cannot show: faults at run time, limits, moments, timelines and text output.
#include <gtest/gtest.h>

#include "trace/scenario_reader.hpp"
#include "trace/text_output.hpp"
#include "trace/trace.hpp"

namespace tickbench::trace {
namespace {

Scenario scenario_of(const std::string& steps) {
  return read_scenario({"s.json", R"({"main": [)" + steps + "]}"});
}

std::string outcome(const std::string& steps, RunOptions options = {}) {
  try {
    return plain_text(run_scenario(scenario_of(steps), options));
  } catch (const ScenarioError& error) {
    return error.what();
  }
}

#define EXPECT_STOPS(found, message) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, message, std::string(found).substr(0, 300))

TEST(Run, NamesAnOpThatTheLoopLacksEvenIfItWouldNeverRun) {
  const std::string steps = R"({"then": [], "else": [{"queueMicrotask": []}, {"io": []}]})";
  EXPECT_EQ(outcome(steps), "");
  EXPECT_EQ(outcome(steps, {LoopKind::legacy}),
            "main[0].else[0]: the node-legacy loop lacks queueMicrotask");
  EXPECT_EQ(outcome(steps, {LoopKind::browser}), "main[0].else[1]: the browser loop lacks io");
  EXPECT_STOPS(outcome(R"({"setTimeout": [], "ms": 1.5})", {LoopKind::legacy}), "fractional");
}

TEST(Run, AScenarioCannotCatchItsOwnUnboundName) {
  EXPECT_EQ(outcome(R"({"async": [{"await": "$p", "else": []}]}, {"promise": "p"})"),
            R"(main[0].async[0]: unbound name: no promise is named "p" yet)");
  EXPECT_STOPS(outcome(R"({"promise": "p", "do": [{"resolve": "p", "value": "$p"}]})"),
               "main[0].do[0]: unbound name");
}

TEST(Run, ActingOnANameThatIsNotBoundYetDoesNothing) {
  EXPECT_EQ(outcome(R"({"clear": "x"}, {"unref": "x"}, {"refresh": "x"}, {"reject": "x"},
                       {"setTimeout": [{"log": "ran"}], "name": "x"})"),
            "ran\n");
}

TEST(Run, RefusesToRefreshAnImmediate) {
  EXPECT_STOPS(outcome(R"({"setImmediate": [], "name": "x"}, {"refresh": "x"})"),
               "main[1]: refresh needs a timeout or an interval");
}

TEST(Run, EveryKindOfRunawayMeetsTheStepLimit) {
  for (const char* steps : {
           R"({"repeat": 1e12, "do": []})",
           R"({"setInterval": [], "times": 1e12})",
           R"({"setTimeout": [{"refresh": "t"}], "name": "t"})",
           R"({"recurse": 1e12, "do": [{"nextTick": [{"again": true}]}]})",
           R"({"recurse": 1e12, "do": [{"then": [{"again": true}]}, {"then": [{"again": true}]}]})",
           R"({"recurse": 1e12, "do": [{"async": [{"await": null}, {"again": true}]}]})",
           R"({"setInterval": [], "times": 1e12, "name": "t"}, {"unref": "t"},
              {"setTimeout": [], "ms": 2e9})",
       }) {
    for (const LoopKind loop : {LoopKind::node, LoopKind::legacy}) {
      EXPECT_STOPS(outcome(steps, {.loop = loop, .max_steps = 5'000}), "limit of 5000 steps");
    }
  }
  EXPECT_STOPS(outcome(R"({"recurse": 1e12, "do": [{"postMessage": [{"again": true}]}]})",
                       {.loop = LoopKind::browser, .max_steps = 5'000}),
               "limit of 5000 steps");
}

TEST(Run, ALimitBlamesTheSameStepWithAndWithoutATimeline) {
  const char* steps = R"({"setTimeout": [{"nextTick": [{"refresh": "t"}]}], "name": "t"})";
  for (std::size_t limit = 20; limit < 24; ++limit) {
    EXPECT_STOPS(outcome(steps, {.max_steps = limit}), "stopped at the limit");
    EXPECT_EQ(outcome(steps, {.max_steps = limit}),
              outcome(steps, {.detail = Detail::timeline, .max_steps = limit}));
  }
}

TEST(Run, DeepCallsStopBeforeTheStackEnds) {
  for (const char* call : {R"({"again": true})", R"({"async": [{"again": true}]})",
                           R"({"promise": "p", "do": [{"again": true}]})"}) {
    EXPECT_STOPS(outcome(R"({"recurse": 1e9, "do": [)" + std::string(call) + "]}"),
                 "bodies running inside each other");
  }
}

TEST(Run, TimeOutputAndValuesHaveLimits) {
  EXPECT_STOPS(outcome(R"({"repeat": 99, "do": [{"busy": 1e12}]})"), "ms of virtual time");
  EXPECT_STOPS(outcome(R"({"repeat": 1e9, "do": [{"log": ")" + std::string(9'999, 'x') + "\"}]}"),
               "bytes of output");
  EXPECT_STOPS(outcome(R"({"all": [], "name": "p"},
                          {"repeat": 20000, "do": [{"all": ["$p"], "name": "p"}]},
                          {"then": [{"log": "{v}"}], "on": "$p"})"),
               "lists inside each other");
  EXPECT_STOPS(outcome(R"({"repeat": 20000, "do": [{"busy": 0}]})", {.detail = Detail::timeline}),
               "steps on one page");
}

TEST(Explain, GivesTheTurnPhaseQueueAndTimeOfEachLine) {
  const Scenario scenario = scenario_of(R"(
      {"setTimeout": [{"log": "timer"}, {"then": [{"log": "job"}]}], "ms": 5},
      {"io": [{"log": "io"}, {"nextTick": [{"log": "tick"}]}]},
      {"setImmediate": [{"throw": "boom"}]}, {"close": [{"log": "closed"}]},
      {"then": [], "on": {"rejected": "lost"}}, {"log": "main"})");
  EXPECT_EQ(explained_text(run_scenario(scenario, {.detail = Detail::moments})),
            "turn  phase    queue            ms  line\n"
            "   0  main     script            0  main\n"
            "   0  main     rejections        0  unhandled lost\n"
            "   1  poll     io                0  io\n"
            "   1  poll     nextTick          0  tick\n"
            "   1  check    immediates        0  uncaught boom\n"
            "   1  close    close             0  closed\n"
            "   2  timers   timers            5  timer\n"
            "   2  timers   microtasks        5  job\n");
}

TEST(Explain, GivesEachBrowserTaskATurnOfItsOwn) {
  for (const std::string op : {"postMessage", "setTimeout"}) {
    const Scenario scenario = scenario_of(R"({"repeat": 100, "do": [{")" + op +
                                          R"(": [{"log": "task"}, {"then": [{"log": "job"}]}]}]})");
    const Trace trace = run_scenario(scenario, {LoopKind::browser, Detail::moments});
    ASSERT_EQ(trace.lines.size(), 200U);
    for (std::size_t line = 0; line < 200; ++line) {
      ASSERT_EQ(trace.lines[line].moment.turn, 1 + line / 2) << op;
    }
  }
}

TEST(SideBySide, MarksOnlyTheFirstDifference) {
  const Scenario scenario = scenario_of(R"(
      {"setTimeout": [{"log": "a"}, {"then": [{"log": "job"}]}]}, {"setTimeout": [{"log": "b"}]})");
  const std::array traces{run_scenario(scenario, {}), run_scenario(scenario, {LoopKind::legacy})};
  EXPECT_EQ(side_by_side(traces, false),
            "line  node  node-legacy\n"
            "   1  a     a\n"
            "   2  job   b            <- first difference\n"
            "   3  b     job\n");
}

TEST(Mismatch, SeesAMissingAndAnExtraLine) {
  const Scenario scenario = scenario_of(R"({"log": "a"}, {"log": ""})");
  const Trace trace = run_scenario(scenario, {});
  EXPECT_EQ(mismatch_text(trace, {"a", ""}), "");
  EXPECT_STOPS(mismatch_text(trace, {"a"}), "line 2 differs");
  EXPECT_STOPS(mismatch_text(trace, {"a", "", "c"}), "line 3 differs");
  EXPECT_STOPS(mismatch_text(trace, {}), "1  (ended)   a     <- first difference");
}

TEST(PlainText, KeepsLayoutButNotTerminalCommands) {
  EXPECT_EQ(outcome(R"({"log": "é\t{x}\n\u001b[2J"})"), "é\t{x}\n\\x1b[2J\n");
}

// The ops behind what waits in a queue just after the scenario has logged its nth line.
std::string waiting(const Trace& trace, std::size_t line, std::string_view queue) {
  std::size_t frame = 0;
  while (trace.frames.at(frame).lines_logged < line) ++frame;
  std::string ops;
  for (const LogEntry& entry : trace.entries) {
    if (entry.queue != queue || frame < entry.from || frame >= entry.until.value_or(frame + 1)) {
      continue;
    }
    ops.append(ops.empty() ? "" : " ").append(entry.op.empty() ? "?" : entry.op);
  }
  return ops;
}

TEST(Timeline, ShowsPromiseJobsAmongOtherMicrotasksInOrder) {
  const Scenario scenario = scenario_of(R"(
      {"catch": []}, {"then": [{"log": "3"}], "on": "^"}, {"queueMicrotask": [{"log": "2"}]},
      {"async": [{"await": null}]}, {"log": "1"})");
  for (const Choices& choices : all_choices()) {
    const Trace trace = run_scenario(scenario, {.detail = Detail::timeline, .choices = choices});
    EXPECT_EQ(waiting(trace, 1, "microtasks"), "catch queueMicrotask async");
    EXPECT_EQ(waiting(trace, 2, "microtasks"), "async then");
    EXPECT_EQ(waiting(trace, 3, "microtasks"), "");
  }
}

TEST(Timeline, FollowsWhatTheLoopDoesWithATimer) {
  const Scenario scenario = scenario_of(R"(
      {"setInterval": [{"throw": "1"}], "ms": 2, "times": 9, "name": "every"},
      {"setTimeout": [{"log": "2"}, {"clear": "every"}, {"log": "3"}], "ms": 3})");
  const Trace current = run_scenario(scenario, {.detail = Detail::timeline});
  EXPECT_EQ(waiting(current, 2, "timers"), "setInterval");
  EXPECT_EQ(waiting(current, 3, "timers"), "");
  // On Node 10 the throw has ended the interval.
  EXPECT_EQ(waiting(run_scenario(scenario, {.loop = LoopKind::legacy, .detail = Detail::timeline}),
                    2, "timers"),
            "");
}

}  // namespace
}  // namespace tickbench::trace
