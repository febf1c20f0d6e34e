#include <gtest/gtest.h>
#include <linux/perf_event.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "workloads/harness/allocations.hpp"
#include "workloads/harness/checks.hpp"
#include "workloads/harness/guarantees.hpp"
#include "workloads/harness/histogram.hpp"
#include "workloads/harness/inputs.hpp"
#include "workloads/harness/memory_growth.hpp"
#include "workloads/harness/rows.hpp"
#include "workloads/harness/topology.hpp"
#include "workloads/harness/usage.hpp"

namespace tickbench {
namespace {

template <std::default_initializable Check>
bool passes(const std::vector<std::uint64_t>& ids) {
  Check check;
  for (const std::uint64_t id : ids) check.note(id);
  return check.finish(4);
}

TEST(Checks, SequencePassesOnlyTheExactOrder) {
  std::vector<std::uint64_t> ids{0, 1, 2, 3};
  EXPECT_TRUE(passes<SequenceCheck>(ids));
  while (std::ranges::next_permutation(ids).found) {
    EXPECT_FALSE(passes<SequenceCheck>(ids));
    EXPECT_TRUE(passes<TallyCheck>(ids));
  }
}

TEST(Checks, BothCatchLostAndRepeatedTasks) {
  for (const auto& ids : std::vector<std::vector<std::uint64_t>>{
           {}, {1, 2, 3}, {0, 1, 2}, {0, 1, 1, 3}, {0, 0, 1, 2, 3}}) {
    EXPECT_FALSE(passes<SequenceCheck>(ids));
    EXPECT_FALSE(passes<TallyCheck>(ids));
  }
}

TEST(Histogram, AgreesWithSortingToOnePercent) {
  std::mt19937 random(7);
  std::lognormal_distribution<double> magnitude(8, 3);
  Histogram histogram;
  std::vector<double> values;
  for (int i = 0; i < 20'000; ++i) {
    const auto value = (1 + static_cast<std::int64_t>(magnitude(random))) * (i % 4 == 0 ? -1 : 1);
    histogram.record(value);
    values.push_back(static_cast<double>(value));
  }
  std::ranges::sort(values);
  for (const int rank : {200, 4'000, 10'000, 19'800, 19'980}) {
    const double exact = values[rank - 1];
    EXPECT_NEAR(histogram.percentile(rank / 200.0).value(), exact, std::abs(exact) / 100);
  }
  EXPECT_EQ(histogram.negative_samples(), 5'000U);
}

TEST(Histogram, GivesNoPercentileWithUnderTenSamplesAbove) {
  Histogram histogram;
  for (int value = 1; value <= 100; ++value) histogram.record(value);
  EXPECT_EQ(histogram.percentile(90), 90);
  EXPECT_EQ(histogram.percentile(99), std::nullopt);
}

TEST(Inputs, RandomOrderIsAShuffledPermutation) {
  auto order = random_order(1000);
  EXPECT_FALSE(std::ranges::is_sorted(order));
  std::ranges::sort(order);
  for (std::uint32_t place = 0; place < 1000; ++place) ASSERT_EQ(order[place], place);
}

TEST(Memory, AllocationsAndGrowthAreSeen) {
  if (!counts_allocations()) GTEST_SKIP() << "the sanitizer owns the heap";
  constexpr std::size_t bytes = 64 << 20;
  const MemoryGrowth growth;
  const std::uint64_t before = allocations();
  const std::vector<char> block(bytes, 1);
  EXPECT_EQ(allocations() - before, 1U);
  EXPECT_NEAR(growth.bytes(), bytes, bytes / 10.0);
}

TEST(Usage, CountsTheAllocationsOfOtherThreads) {
  if (!counts_allocations()) GTEST_SKIP() << "the sanitizer owns the heap";
  const std::uint64_t before = allocations();
  {
    const UncountedAllocations starting;
    std::jthread([] {
      for (int made = 0; made < 10; ++made) const std::vector<char> block(100);
    });
  }
  EXPECT_EQ(allocations() - before, 10U);
}

TEST(Usage, CountsSystemCallsExactly) {
  for (const std::uint64_t calls : {0, 1, 25}) {
    const auto counted = count_system_calls([calls] {
      for (std::uint64_t made = 0; made < calls; ++made) getppid();
    });
    if (!counted) GTEST_SKIP() << "this process may not be traced";
    EXPECT_EQ(counted, calls);
  }
}

TEST(Usage, CountsPageFaults) {
  const double before = usage_so_far().at("faults_per_op");
  const std::vector<char> block(64 << 20, 1);
  EXPECT_GE(usage_so_far().at("faults_per_op") - before, 30);  // Even with huge pages.
}

TEST(Usage, ACounterThatTheMachineLacksIsAbsent) {
  EXPECT_EQ(PerfCounter(PERF_TYPE_HARDWARE, PERF_COUNT_HW_MAX).read(), std::nullopt);
  const PerfCounter faults(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
  if (!faults.read()) GTEST_SKIP() << "perf_event_open is not allowed";
  std::jthread([] { const std::vector<char> block(64 << 20, 1); }).join();
  EXPECT_GE(faults.read(), 30);
}

Descriptor workload_of(Api api, Sizes sizes) {
  return describe("w", api, WorkloadKind::throughput, sizes, rival::none, Tier::core, "", "");
}

TEST(Guarantees, MarkOnlyTheRowsThatRelyOnThem) {
  const Descriptor ticks = workload_of(Api::queue, Sizes::batch);
  const Descriptor timers = workload_of(Api::timers, Sizes::batch);
  const Descriptor jobs = workload_of(Api::jobs, Sizes::batch);
  const Descriptor posts = workload_of(Api::inbox, Sizes::producers);
  const auto marked = [&](const Traits& traits) {
    std::string marks;
    for (const Descriptor& workload : {ticks, ticks.with_timeouts(), timers, jobs, posts}) {
      marks += shortfall(traits, workload, 1).value().empty() ? '-' : 'w';
    }
    return marks;
  };
  EXPECT_EQ(marked({.newest_first = true, .unordered_timers = true}), "-----");
  EXPECT_EQ(marked({.weaker_order = "why"}), "ww---");
  EXPECT_EQ(marked({.cached_clock = true}), "-ww--");
  EXPECT_EQ(marked({.inline_jobs = true}), "---w-");
  EXPECT_EQ(marked({.producers = 1}), "----w");
  EXPECT_EQ(marked({.bound = 8}), "----w");
  EXPECT_EQ(marked({.never_sleeps = true}), "----w");
}

TEST(Guarantees, TooManyProducersLeaveTheRowOut) {
  EXPECT_EQ(shortfall({.producers = 1}, workload_of(Api::inbox, Sizes::producers), 2),
            std::nullopt);
}

TEST(Guarantees, OrderAmongProducersCountsOnlyWithSeveral) {
  const Descriptor posts = workload_of(Api::inbox, Sizes::producers);
  EXPECT_EQ(shortfall({.unordered_posts = true}, posts, 1), "");
  EXPECT_NE(shortfall({.unordered_posts = true}, posts, 2), "");
}

TEST(Guarantees, ABoundIsNoShortfallWhereTheRowAsksForIt) {
  const Descriptor bounded = workload_of(Api::inbox, Sizes::capacity);
  EXPECT_EQ(shortfall({.bound = 8}, bounded, 8), "");
  EXPECT_EQ(shortfall({.bound = 8}, bounded, 4), "lets 8 tasks wait");
}

TEST(Machine, ProducersFollowTheCores) {
  using Counts = std::vector<std::uint32_t>;
  EXPECT_EQ(producer_counts(1, Scale::normal), (Counts{1, 2}));
  EXPECT_EQ(producer_counts(12, Scale::normal), (Counts{1, 2, 4, 8, 11}));
  EXPECT_EQ(producer_counts(12, Scale::quick), (Counts{1, 11}));
}

TEST(Machine, SiblingsComeLastAndTheSmallestQuotaCounts) {
  namespace fs = std::filesystem;
  const fs::path root = testing::TempDir() + "topology" + std::to_string(getpid());
  const auto write = [&root](const std::string& file, const char* text) {
    fs::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text;
  };
  const std::vector allowed{0, 1, 2, 3};
  for (const int processor : allowed) {
    write(
        "sys/devices/system/cpu/cpu" + std::to_string(processor) + "/topology/thread_siblings_list",
        processor < 2 ? "0-1\n" : "2-3\n");
  }
  write("proc/self/cgroup", "4:cpu,cpuacct:/old\n0::/outer/inner\n");
  write("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
  const Topology free(allowed, root);
  EXPECT_EQ(free.processors, (std::vector{0, 2, 1, 3}));
  EXPECT_EQ(free.threads, 4U);
  EXPECT_EQ(free.cores, 2U);
  write("sys/fs/cgroup/outer/cpu.max", "350000 100000\n");
  EXPECT_EQ(Topology(allowed, root).threads, 3U);
  write("sys/fs/cgroup/cpu,cpuacct/old/cpu.cfs_quota_us", "50000\n");
  write("sys/fs/cgroup/cpu,cpuacct/old/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(Topology(allowed, root).cores, 1U);
  fs::remove_all(root);
}

}  // namespace
}  // namespace tickbench
