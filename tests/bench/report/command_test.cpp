// Runs the built `tickbench` as a user would.
#include <gtest/gtest.h>

#include <filesystem>

#include "result_text.hpp"
#include "support/escape.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/temporary_folder.hpp"

namespace tickbench::test {
namespace {

namespace fs = std::filesystem;

class Commands : public testing::Test {
 protected:
  std::string file(const std::string& name, const std::string& content) const {
    write_file(folder / name, content);
    return folder / name;
  }

  std::string script(const std::string& name, const std::string& body) const {
    fs::permissions(file(name, "#!/bin/sh\n" + body), fs::perms::owner_all);
    return folder / name;
  }

  std::string small_cases_with(const std::string& fault) const {
    return script(fault, fmt::format("SMALL_CASES_FAULT={} exec {} \"$@\"", fault,
                                     escape_shell(SMALL_CASES)));
  }

  std::string odd_cases(const std::string& words) const {
    return script("odd " + words,
                  fmt::format("ODD_CASES='{}' exec {} \"$@\"", words, escape_shell(ODD_CASES)));
  }

  std::string compare_odd(const std::string& before, const std::string& after,
                          const std::string& filter = "") const {
    return tickbench({"compare", odd_cases(before), odd_cases(after), "--processes", "4",
                      "--format", "csv", "--filter", filter});
  }

  /// Speaks Google Benchmark's flags, and reports a made-up time so that no test depends on speed.
  std::string reporting(double nanoseconds) const {
    return script(fmt::format("bench {}", nanoseconds),
                  fmt::format(R"(
for flag; do case $flag in
  --benchmark_list_tests*) echo 'BM<int>';;
  --benchmark_out=*) echo '{}' > "${{flag#*=}}";;
esac; done)",
                              result_text({row("BM<int>", nanoseconds), row("BM<int>", 9999)})));
  }

  /// Standard output and error, then "exit N".
  static std::string tickbench(std::vector<std::string> words) {
    words.insert(words.begin(), {"/bin/sh", "-c", R"("$@" 2>&1; echo "exit $?")", "sh", TICKBENCH});
    return run_process({.arguments = words}).output;
  }

  TemporaryFolder scratch;
  fs::path folder = scratch.path();
};

TEST_F(Commands, ReportTakesItsFormatFromTheOutputName) {
  const std::string input = file("in.json", result_text({row("a", 1), row("b", 2)}));
  EXPECT_EQ(tickbench({"report", input, "--filter", "b", "--out", folder / "out.md"}), "exit 0\n");
  EXPECT_CONTAINS(read_text_file(folder / "out.md", 9999), "| b | 2.00 ns |");
  EXPECT_LACKS(read_text_file(folder / "out.md", 9999), "| a |");
}

TEST_F(Commands, AnotherNameForStandardOutputDoesNotReplaceWhatItAppendsTo) {
  const std::string input = file("in.json", result_text({row("a", 1)}));
  const std::string log = file("log", "earlier\n");
  run_process({.arguments = {"/bin/sh", "-c", R"("$0" report "$1" --out /dev/fd/1 >>"$2")",
                             TICKBENCH, input, log}});
  EXPECT_CONTAINS(read_text_file(log, 9999), "earlier\nBenchmarks");
}

TEST_F(Commands, BadInputExitsTwoAndLeavesTheOutputAlone) {
  const std::string good = file("good.json", result_text({row("a", 1)}));
  const std::string out = file("out.html", "earlier");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"report", file("cut.json", "{\"bench"), "--out", out}, "cut.json: line 1"},
      {{"report", folder / "none.json"}, "none.json"},
      {{"report", good, "--out", good}, "also an input"},
      {{"report", good, "--filter", "zzz"}, "matches no benchmark"},
      {{"compare", good}, "OLD and NEW"},
      {{"compare", good, good, "--threshold", "nan"}, "--threshold"},
      {{"compare", good, SMALL_CASES}, "two of one kind"},
      {{"compare", script("mute", ""), SMALL_CASES}, "not a Google Benchmark executable"},
      {{"compare", good, file("other.json", result_text({row("b", 1)}))}, "nothing was compared"},
      {{"compare", small_cases_with("error"), small_cases_with("error"), "--filter", "heap"},
       "nothing was compared"},
      {{"report", file("in.csv", "name,iterations\n")}, "--benchmark_out_format=json"},
      {{"compare", "--self-check", good}, "needs an executable"}};
  for (const auto& [words, cause] : cases) {
    const std::string output = tickbench(words);
    EXPECT_CONTAINS(output, cause);
    EXPECT_CONTAINS(output, "exit 2");
  }
  EXPECT_EQ(read_text_file(out, 99), "earlier");
}

TEST_F(Commands, AnUnconfirmedSlowdownFailsOnlyOnRequest) {
  const std::string fast = file("fast.json", result_text({row("a", 1)}));
  const std::string slow = file("slow.json", result_text({row("a", 2)}));
  EXPECT_CONTAINS(tickbench({"compare", fast, slow}), "exit 0");
  EXPECT_CONTAINS(tickbench({"compare", fast, slow, "--fail-on-unconfirmed"}), "exit 1");
  EXPECT_CONTAINS(tickbench({"compare", slow, fast, "--fail-on-unconfirmed"}), "exit 0");
}

TEST_F(Commands, ExecutablesAreJudgedByTheirFastestRepetition) {
  const std::string output =
      tickbench({"compare", reporting(100), reporting(110), "--format", "csv"});
  EXPECT_CONTAINS(output, "BM<int>,time,slower,100,110,1.1");
  EXPECT_CONTAINS(output, "exit 1");
  EXPECT_CONTAINS(tickbench({"compare", reporting(110), reporting(100)}), "exit 0");
}

TEST_F(Commands, TwoBuildsAreComparedRowByRowAndDescribed) {
  const std::string output = tickbench(
      {"compare", TICKBENCH, TICKBENCH, "--filter", "^then_chain/tick.node.ring/1000$",
       "--processes", "4", "--threshold", "1000", "--long-run", "0.001", "--format", "json"});
  for (const char* part :
       {R"("compared":1,)", R"("compiler":)", R"("metric":"mean_time")", "exit 0"}) {
    EXPECT_CONTAINS(output, part);
  }
}

TEST_F(Commands, SelfCheckCountsVerdicts) {
  EXPECT_CONTAINS(tickbench({"compare", "--self-check", reporting(100), "--trials", "2"}),
                  "False alarms: 0 in 2 verdicts");
}

TEST_F(Commands, ABrokenBenchmarkIsNamedAndCostsNoOtherItsResult) {
  for (const std::string fault : {"error", "crash", "hang"}) {
    const std::string output =
        tickbench({"compare", SMALL_CASES, small_cases_with(fault), "--filter", "heap|mixing",
                   "--processes", "4", "--min-time", "0.0001", "--threshold", "1000", "--long-run",
                   "0", "--timeout", fault == "hang" ? "2" : "60", "--format", "csv"});
    EXPECT_CONTAINS(output, "heap,,failed");
    EXPECT_CONTAINS(output, "mixing,time,");
    EXPECT_CONTAINS(output, "exit 1");
  }
}

TEST_F(Commands, WhatAProgramPrintsHidesNoBenchmarkAndAddsNone) {
  const std::string filtered = compare_odd("chatty", "chatty slow", "^parse");
  EXPECT_CONTAINS(filtered, "\nparse/manual_time,time,slower");
  EXPECT_CONTAINS(filtered, "exit 1");
  const std::string whole = compare_odd("", "chatty");
  for (const char* part : {"failed", "added", "removed"}) EXPECT_LACKS(whole, part);
  EXPECT_CONTAINS(whole, "exit 0");
}

TEST_F(Commands, ARareStallThatDoublesTheMeanIsARegression) {
  const std::string output = compare_odd("", "stall");
  EXPECT_CONTAINS(output, "parse/manual_time,time,same");
  EXPECT_CONTAINS(output, "parse/manual_time,mean_time,slower");
  EXPECT_CONTAINS(output, "fixed/iterations:100/manual_time,mean_time,slower");
  EXPECT_CONTAINS(output, "exit 1");
  EXPECT_CONTAINS(compare_odd("stall", "stall"), "exit 0");
}

TEST_F(Commands, LessWorkInTheSameTimeIsARegression) {
  EXPECT_CONTAINS(compare_odd("", "half_rate"), "parse/manual_time,items_per_second,slower");
  EXPECT_CONTAINS(compare_odd("half_rate", ""), "parse/manual_time,items_per_second,faster");
}

TEST_F(Commands, OddNamesLabelsAndCountersAreComparedLikeAnyOther) {
  const std::string output = compare_odd("odd_text", "odd_text slow");
  EXPECT_CONTAINS(output, R"(caf\xe9 \x1b/manual_time,time,slower)");
  EXPECT_CONTAINS(output, "fixed/iterations:100/manual_time,time,same");
}

TEST_F(Commands, AFailedWriteIsAnErrorAndAClosedPipeIsQuiet) {
  const std::string input = file("in.json", result_text({row("a", 1)}));
  const auto in_shell = [&](const std::string& line) {
    return run_process({.arguments = {"/bin/bash", "-c", line, TICKBENCH, input}});
  };
  for (const std::string command : {R"(report "$1")", "--help", "list --filter ^await/"}) {
    for (const char* place : {" >/dev/full", " >&-"}) {
      EXPECT_CONTAINS(in_shell(R"("$0" )" + command + place).failure,
                      "status 2: tickbench: cannot");
    }
  }
  EXPECT_EQ(in_shell(R"(exec 3> >(:); wait $!; "$0" report "$1" >&3)").failure,
            "exited with status 141");
}

}  // namespace
}  // namespace tickbench::test
