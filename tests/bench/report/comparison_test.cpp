#include "compare/verdicts.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "compare/interleave.hpp"
#include "compare/samples.hpp"
#include "compare/sections.hpp"
#include "result_text.hpp"
#include "support/terminal.hpp"

namespace tickbench::test {
namespace {

using namespace compare;

const std::vector<double> usual = {99, 100, 101, 100.5, 99.5};
const std::vector<double> fifth_slower = {119, 120, 121, 120.5, 119.5};

Verdict verdict_on(const std::vector<double>& before, const std::vector<double>& after,
                   const Rule& rule = {}) {
  return judge(results({processes("a", before)}), results({processes("a", after)}), rule)
      .outcomes.at(0)
      .verdict;
}

TEST(Statistics, UTestFollowsTheNormalApproximation) {
  // U = 0 of 25 pairs with variance 25 * 11 / 12, so z = 12 / 4.787.
  EXPECT_NEAR(u_test({1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}), 0.012186, 1e-6);
  // Two groups of four ties cut the variance from 12 to 64 / 7, so z = 7.5 / 3.024.
  EXPECT_NEAR(u_test({1, 1, 1, 1}, {2, 2, 2, 2}), 0.013124, 1e-6);
  EXPECT_EQ(u_test({1, 1, 1, 1}, {1, 1, 1, 1}), 1);
}

TEST(Statistics, TheIntervalIsTheThirdRatioFromEachEndForFiveASide) {
  const std::vector<double> before = {10, 11, 13, 17, 19}, after = {23, 29, 31, 37, 41};
  std::vector<double> ratios;
  for (const double old_time : before) {
    for (const double new_time : after) ratios.push_back(new_time / old_time);
  }
  std::ranges::sort(ratios);
  EXPECT_NEAR(ratio_interval(before, after).value().low, ratios[2], 1e-9);
  EXPECT_NEAR(ratio_interval(before, after).value().high, ratios[22], 1e-9);
  EXPECT_FALSE(ratio_interval({1, 2, 3}, {4, 5, 6}));
}

TEST(Statistics, TheIntervalCoversTheTrueRatioNineteenTimesInTwenty) {
  std::mt19937 random(1);
  std::lognormal_distribution<> noise(0, 0.2);
  int covered = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<double> before(10), after(10);
    for (double& time : before) time = noise(random);
    for (double& time : after) time = 1.3 * noise(random);
    const Interval interval = ratio_interval(before, after).value();
    covered += interval.low <= 1.3 && 1.3 <= interval.high ? 1 : 0;
  }
  EXPECT_NEAR(covered, 955, 25);
}

TEST(Verdicts, SeveralProcessesConfirmAClearChange) {
  EXPECT_EQ(verdict_on(usual, fifth_slower), Verdict::slower);
  EXPECT_EQ(verdict_on(fifth_slower, usual), Verdict::faster);
  EXPECT_EQ(verdict_on(usual, fifth_slower, {.threshold = 0.25}), Verdict::same);
}

TEST(Verdicts, ThreeProcessesOrOverlappingOnesDoNot) {
  EXPECT_EQ(verdict_on({100, 100, 100}, {200, 200, 200}), Verdict::unconfirmed);
  EXPECT_EQ(verdict_on(usual, {90, 95, 120, 130, 140}), Verdict::unconfirmed);
}

TEST(Verdicts, MediansThatMoveAgainstTheRanksConfirmNothing) {
  std::vector<double> before(201, 100), after(201, 110);
  std::fill_n(before.begin(), 101, 300);
  std::fill_n(after.begin(), 100, 330);
  EXPECT_EQ(verdict_on(before, after, {.interleaved = true}), Verdict::unconfirmed);
}

TEST(Samples, AProcessWhoseCalibrationWasCutShortIsTriedAgain) {
  int tries = 0;
  const Measure measure = [&](std::span<const std::string> names) {
    const bool is_first = ++tries == 1;
    const std::string text = result_text(
        {row("a", is_first ? 900 : 300, is_first ? R"("iterations": 1)" : R"("iterations": 4000)"),
         row("b", tries, R"("iterations": 1e6)")});
    run::Measurement measurement = run::read_measurement({}, text, names);
    measurement.min_time_seconds = 0.001;
    return measurement;
  };
  const ResultFile sampled = sample_fastest(measure, std::vector<std::string>{"a", "b"}).value();
  EXPECT_EQ(tries, 2);
  EXPECT_EQ(median(sampled.benchmarks.at(0).real_ns), 300);
  EXPECT_EQ(median(sampled.benchmarks.at(1).real_ns), 1);
}

TEST(Verdicts, RepetitionsInOneProcessAreOneSample) {
  const auto file = [](double time) { return results(std::vector(20, row("a", time))); };
  const Comparison comparison = judge(file(100), file(200), {});
  EXPECT_EQ(comparison.outcomes[0].verdict, Verdict::unconfirmed);
  EXPECT_FALSE(comparison.regressed());
}

TEST(Verdicts, OnlyRowsTimedOnBothSidesEnterTheMean) {
  const std::string fails = R"("error_occurred": true)";
  const Comparison comparison =
      judge(results({row("common", 10), row("gone", 1), row("broken", 1), row("zero", 0),
                     row("skip", 1)}),
            results({row("common", 20), row("new", 9), row("broken", 0, fails), row("zero", 5),
                     row("skip", 0, R"("skipped": true)")}),
            {});
  EXPECT_DOUBLE_EQ(comparison.geometric_mean.value(), 2);
  EXPECT_EQ(comparison.mean_count, 1U);
  EXPECT_EQ(comparison.outcomes[0].name, "broken");
  EXPECT_EQ(comparison.count(Verdict::added), 1U);
  EXPECT_EQ(comparison.count(Verdict::removed), 2U);
  EXPECT_TRUE(comparison.regressed());
}

TEST(Verdicts, AChangeThatUnchangedPeersShareIsDrift) {
  const auto file = [](const std::vector<double>& peers, const std::vector<double>& ours,
                       const std::string& version) {
    std::vector rows = {processes("w/tick.node.ring/1", ours)};
    for (int size = 1; size <= 10; ++size)
      rows.push_back(processes(fmt::format("w/libuv/{}", size), peers));
    return results(rows, R"("version_libuv": ")" + version + '"');
  };
  const auto slower = [&](const ResultFile& after) {
    return judge(file(usual, usual, "1"), after, {}).count(Verdict::slower);
  };
  EXPECT_EQ(slower(file(fifth_slower, fifth_slower, "1")), 0U);
  EXPECT_EQ(slower(file(usual, fifth_slower, "1")), 1U);
  EXPECT_EQ(slower(file(fifth_slower, {200, 201, 202, 203, 204}, "1")), 1U);
  EXPECT_EQ(slower(file(fifth_slower, fifth_slower, "2")), 11U);
}

TEST(Verdicts, AUsersSubjectIsNoControl) {
  const auto file = [](const std::vector<double>& times) {
    std::vector<std::string> rows;
    for (int size = 1; size <= 12; ++size)
      rows.push_back(processes(fmt::format("w/mine/{}", size), times));
    return results(rows, R"("version_mine": "1")");
  };
  EXPECT_EQ(judge(file(usual), file(fifth_slower), {}).count(Verdict::slower), 12U);
}

/// Five processes of a benchmark that allocates `set_up` times, and `each` in every iteration.
ResultFile allocating(int iterations, double set_up, double each) {
  std::vector<std::string> rows(5);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] =
        row("a", 9,
            fmt::format(
                R"("process": {}, "iterations": {}, "allocs_per_iter": {}, "max_bytes_used": {})",
                i, iterations, set_up / std::min(iterations, 16) + each,
                8 * (set_up + each * std::min(iterations, 16))));
  }
  return results(rows);
}

TEST(Verdicts, TheSameAllocationsOverOtherIterationsAreNoChange) {
  for (const double each : {0, 1}) {
    for (const int iterations : {3, 9, 1000}) {
      EXPECT_EQ(
          judge(allocating(10, 5, each), allocating(iterations, 5, each), {}).count(Verdict::same),
          1U);
      EXPECT_TRUE(
          judge(allocating(10, 5, each), allocating(iterations, 50, each + 1), {}).regressed());
    }
  }
  EXPECT_TRUE(judge(allocating(10, 5, 0), allocating(9, 5, 1), {}).regressed());
}

TEST(Verdicts, AStallInAFewOfAFilesRepetitionsShowsInTheMean) {
  const auto file = [](double slowest) {
    std::string text;
    for (int run = 0; run < 5; ++run)
      text += result_text({row("a", 10), row("a", 10), row("a", slowest)});
    return parse_results(text, "in.json");
  };
  EXPECT_TRUE(judge(file(10), file(40), {}).regressed());
  EXPECT_FALSE(judge(file(10), file(12), {}).regressed());
}

TEST(Verdicts, AnOldFailureIsNoRegression) {
  const auto file = results({row("a", 0, R"("error_occurred": true)")});
  EXPECT_FALSE(judge(file, file, {}).regressed());
}

TEST(Verdicts, LatencyAndMemoryAreJudgedBesideTime) {
  const auto file = [](const char* counter) {
    std::vector<std::string> rows(5);
    for (std::size_t i = 0; i < 5; ++i)
      rows[i] = row("a", 9, fmt::format(R"("process": {}, {})", i, counter));
    return results(rows);
  };
  EXPECT_TRUE(judge(file(R"("p99_ns": 900)"), file(R"("p99_ns": 2000)"), {}).regressed());
  EXPECT_TRUE(judge(file(R"("allocs_per_op": 0)"), file(R"("allocs_per_op": 1)"), {}).regressed());
  // One step of the clock.
  EXPECT_FALSE(judge(file(R"("p50_ns": 20)"), file(R"("p50_ns": 30)"), {}).regressed());
}

TEST(Verdicts, AGainInTimeDoesNotHideAnUnconfirmedLossInLatency) {
  const auto file = [](double time, const std::vector<int>& tails) {
    std::vector<std::string> rows(tails.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i] = row("a", time, fmt::format(R"("process": {}, "p99_ns": {})", i, tails[i]));
    return results(rows);
  };
  const Comparison comparison =
      judge(file(200, {990, 995, 1000, 1005, 1010}), file(100, {900, 950, 1200, 1300, 1400}), {});
  EXPECT_EQ(comparison.outcomes[0].changes[0].verdict, Verdict::faster);
  EXPECT_EQ(comparison.outcomes[0].verdict, Verdict::unconfirmed);
}

TEST(Verdicts, OurRowsAreComparedPerOperationOnTheirOwnClock) {
  const auto file = [](double real, double cpu, int ops) {
    return results({fmt::format(
        R"({{"name": "w/tick.node.ring/1", "real_time": {}, "cpu_time": {}, "ops": {}, "cpu_timed": 1}})",
        real, cpu, ops)});
  };
  EXPECT_EQ(judge(file(1000, 100, 10), file(9000, 400, 20), {}).outcomes[0].ratio(), 2);
}

TEST(ComparisonDocument, PointsOutAnotherBuild) {
  const std::array sides = {results({row("a<b>+", 1)}, R"("compiler": "g++")"),
                            results({row("a<b>+", 2)}, R"("compiler": "clang")")};
  const std::string text =
      render_text(comparison_document(judge(sides[0], sides[1], {}), sides, ""), {});
  EXPECT_CONTAINS(text, "Different compiler");
}

/// A side whose times come from `time_of(name, how often that name was sampled before)`.
Contender simulated(const std::vector<std::string>& names,
                    const std::function<double(const std::string&, int)>& time_of) {
  return {
      "side", names,
      [time_of, calls = std::map<std::string, int>()](std::span<const std::string> asked) mutable {
        std::vector<std::string> rows;
        for (const std::string& name : asked)
          rows.push_back(row(name, time_of(name, calls[name]++)));
        return std::optional(results(rows));
      }};
}

Comparison interleaved(const std::array<Contender, 2>& contenders) {
  const Rule rule{.interleaved = true};
  const auto [sides, finished] = interleave(contenders, 10, rule, [](double, std::string_view) {});
  EXPECT_TRUE(finished);
  return judge(sides[0], sides[1], rule);
}

TEST(Interleaving, AChangeThatDoesNotRepeatIsDropped) {
  const auto steady = [](const std::string&, int) { return 100; };
  const auto unlucky_at_first = [](const std::string& name, int call) {
    return name == "real" || (name == "fluke" && call < 10) ? 120 : 100;
  };
  const std::vector<std::string> names = {"fluke", "real", "calm"};
  const Comparison comparison =
      interleaved({simulated(names, steady), simulated(names, unlucky_at_first)});
  EXPECT_EQ(comparison.count(Verdict::slower), 1U);
  EXPECT_EQ(comparison.count(Verdict::same), 2U);
  EXPECT_EQ(comparison.outcomes[0].name, "real");
  for (const Outcome& outcome : comparison.outcomes) {
    EXPECT_EQ(outcome.changes[0].processes_after, outcome.name == "calm" ? 10U : 20U);
  }
}

TEST(Interleaving, AMachineThatSlowsDownAffectsBothSidesAlike) {
  const auto drifting = [now = std::make_shared<double>(100)](const std::string&, int) {
    return *now *= 1.02;
  };
  EXPECT_EQ(
      interleaved({simulated({"a"}, drifting), simulated({"a"}, drifting)}).count(Verdict::same),
      1U);
}

TEST(Interleaving, NoiseBetweenProcessesCostsSamplesAndNotAccuracy) {
  std::mt19937 random(1);
  const auto noisy = [&](double time) {
    return [&random, time](const std::string&, int) {
      return time * std::lognormal_distribution<>(0, 0.07)(random);
    };
  };
  std::vector<std::string> names(200);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = std::to_string(i);
  const Comparison unchanged =
      interleaved({simulated(names, noisy(100)), simulated(names, noisy(100))});
  EXPECT_GE(unchanged.count(Verdict::same), 195U);
  const Comparison slower =
      interleaved({simulated(names, noisy(100)), simulated(names, noisy(110))});
  EXPECT_GE(slower.count(Verdict::slower), 195U);
}

TEST(Interleaving, ANameOnOneSideIsNotAskedOfTheOther) {
  const auto steady = [](const std::string&, int) { return 100; };
  const Comparison comparison =
      interleaved({simulated({"a", "b"}, steady), simulated({"b", "c"}, steady)});
  EXPECT_EQ(comparison.count(Verdict::added), 1U);
  EXPECT_EQ(comparison.count(Verdict::removed), 1U);
}

}  // namespace
}  // namespace tickbench::test
