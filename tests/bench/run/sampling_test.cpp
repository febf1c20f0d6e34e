#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "run/rounds.hpp"
#include "run/sampler.hpp"
#include "run/selection.hpp"

namespace tickbench::run {
namespace {

std::vector<std::string> selected(std::vector<Job> jobs, const std::string& filter) {
  std::vector<std::string> names;
  for (const Job& job : select_jobs(std::move(jobs), filter)) names.push_back(job.name);
  return names;
}

results::Benchmark measured(const std::string& rows, const std::string& failure = "") {
  const std::string name = "w/s/1";
  ProcessResult process;
  process.failure = failure;
  return read_measurement(process, R"({"benchmarks": [)" + rows + "]}", {&name, 1})
      .results.benchmarks.at(0);
}

TEST(Rounds, EachRoundTakesEveryUnfinishedJobOnce) {
  auto order = shuffled_rounds({2, 0, 3, 1});
  ASSERT_EQ(order.size(), 6U);
  std::sort(order.begin(), order.begin() + 3);
  std::sort(order.begin() + 3, order.begin() + 5);
  EXPECT_EQ(order, (std::vector<std::size_t>{0, 2, 3, 0, 2, 2}));
}

TEST(Rounds, AreShuffled) {
  const auto order = shuffled_rounds(std::vector<int>(100, 1));
  EXPECT_FALSE(std::ranges::is_sorted(order));
}

TEST(Budget, OnlyTheSlowestJobsGoShort) {
  const std::vector costs{Seconds(0.25), Seconds(30), Seconds(2)};
  EXPECT_EQ(affordable_processes(costs, 4, Seconds(5.5)), (std::vector{4, 0, 2}));
  EXPECT_EQ(affordable_processes(costs, 4, Seconds::max()), (std::vector{4, 4, 4}));
  EXPECT_EQ(affordable_processes(costs, 4, Seconds(-1)), (std::vector{0, 0, 0}));
}

TEST(Selection, FollowsTheCatalogWithUnknownWorkloadsLast) {
  EXPECT_EQ(selected({{"own/a/1"}, {"post/a/1"}, {"await/b/1"}, {"await/a/1"}}, ""),
            (std::vector<std::string>{"await/b/1", "await/a/1", "post/a/1", "own/a/1"}));
}

TEST(Selection, AMissingSubjectKeepsItsFirstMatchingRow) {
  EXPECT_EQ(selected({{"await/a/1", "", {}, "gone"},
                      {"post/a/1", "", {}, "gone"},
                      {"post/a/2", "", {}, "gone"}},
                     R"(^post/a/\d)"),
            std::vector<std::string>{"post/a/1"});
}

TEST(Selection, RefusesBadFiltersAndRepeatedNames) {
  const Job job{"timer_distinct_delays/tick.browser.intrusive/100000"};
  for (const std::string& filter :
       std::vector<std::string>{"(", "absent", "(.*)*(.*)*!", std::string(100'000, '(')}) {
    EXPECT_THROW(select_jobs({job}, filter), std::runtime_error);
  }
  EXPECT_THROW(select_jobs({job, job}, ""), std::runtime_error);
}

TEST(Measurement, OutputThatIsNoResultFailsTheRow) {
  for (const std::string& rows :
       {std::string(), std::string("\xff hello"), std::string(100'000, '['),
        std::string(R"({"name": "w/s/1", "real_time": "fast"})")}) {
    EXPECT_TRUE(measured(rows).problem().starts_with("failed: the process gave no valid result"));
  }
  EXPECT_TRUE(measured(R"({"name": "w/s/1", "real_time": NaN})").failed());
  EXPECT_EQ(measured(R"({"name": "other", "real_time": 5})").problem(),
            "failed: the process gave no result for it");
}

TEST(Measurement, ACrashAfterPrintingStillFailsTheRow) {
  EXPECT_EQ(measured(R"({"name": "w/s/1", "real_time": 5})", "crashed").problem(),
            "failed: the process crashed");
}

TEST(Measurement, ARowCanSkipItself) {
  EXPECT_EQ(
      measured(R"({"name": "w/s/1", "error_occurred": true, "error_message": "skipped: why"})")
          .problem(),
      "skipped: why");
}

}  // namespace
}  // namespace tickbench::run
