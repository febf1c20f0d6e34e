#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "run/rounds.hpp"
#include "run/sampler.hpp"
#include "run/samples.hpp"
#include "run/selection.hpp"

namespace tickbench::run {
namespace {

std::vector<std::string> selected(std::vector<Job> jobs, const std::string& filter) {
  std::vector<std::string> names;
  for (const Job& job : select_jobs(std::move(jobs), filter)) names.push_back(job.name);
  return names;
}

ProcessResult printed(const std::string& output) {
  return {ProcessResult::End::succeeded, output, "", "", {}};
}

std::string result_with(const std::string& row) {
  return R"({"context": {"host_name": "secret", "version_x": "1"}, "benchmarks": [)" + row + "]}";
}

bool has(const Samples& samples, const std::string& text) {
  return samples.to_json().find(text) != std::string::npos;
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
  EXPECT_EQ(
      selected({{"await/a/1", {}, "gone"}, {"post/a/1", {}, "gone"}, {"post/a/2", {}, "gone"}},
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

TEST(Samples, RowsCarryTheirProcessAndNoHostName) {
  const std::vector<Job> jobs{{"w/s/1"}};
  Samples samples(jobs);
  EXPECT_TRUE(samples.add(0, printed(result_with(R"({"real_time": 5})"))));
  EXPECT_TRUE(samples.add(0, printed(result_with(R"({"real_time": 6})"))));
  EXPECT_TRUE(has(samples, R"("process":0,"real_time":5)"));
  EXPECT_TRUE(has(samples, R"("process":1,"real_time":6)"));
  EXPECT_TRUE(has(samples, "version_x"));
  EXPECT_FALSE(has(samples, "secret"));
  EXPECT_FALSE(samples.any_failed());
}

TEST(Samples, OutputThatIsNoResultFailsTheRow) {
  const std::vector<Job> jobs{{"w/s/1"}};
  for (const std::string& output :
       {std::string(), std::string("\xff hello"), std::string(100'000, '['), result_with(""),
        result_with("7"), result_with(R"({"real_time": "fast"})"),
        result_with(R"({"error_occurred": true})")}) {
    Samples samples(jobs);
    EXPECT_FALSE(samples.add(0, printed(output)));
    EXPECT_TRUE(samples.any_failed());
    EXPECT_TRUE(has(samples, "printed no valid result"));
  }
}

TEST(Samples, ACrashAfterPrintingStillFailsTheRow) {
  const std::vector<Job> jobs{{"w/s/1"}};
  Samples samples(jobs);
  samples.add(0,
              {ProcessResult::End::failed, result_with(R"({"real_time": 5})"), "", "crashed", {}});
  EXPECT_TRUE(has(samples, "the process crashed"));
}

TEST(Samples, ARowCanSkipItself) {
  const std::vector<Job> jobs{{"w/s/1"}};
  Samples samples(jobs);
  samples.add(0,
              printed(result_with(R"({"error_occurred": true, "error_message": "skipped: why"})")));
  EXPECT_TRUE(has(samples, R"("skip_message":"why")"));
  EXPECT_FALSE(samples.any_failed());
}

}  // namespace
}  // namespace tickbench::run
