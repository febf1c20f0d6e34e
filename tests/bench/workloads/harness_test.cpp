#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "workloads/harness/allocations.hpp"
#include "workloads/harness/checks.hpp"
#include "workloads/harness/histogram.hpp"
#include "workloads/harness/inputs.hpp"
#include "workloads/harness/memory_growth.hpp"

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
  const std::uint64_t before = thread_allocations;
  const std::vector<char> block(bytes, 1);
  EXPECT_EQ(thread_allocations - before, 1U);
  EXPECT_NEAR(growth.bytes(), bytes, bytes / 10.0);
}

}  // namespace
}  // namespace tickbench
