// Every order recorded from a real runtime, on every choice. Needs no Node and no browser.
#include <gtest/gtest.h>

#include <filesystem>
#include <vector>

#include "trace/scenario_reader.hpp"
#include "trace/text_output.hpp"

namespace tickbench::trace {
namespace {

struct Count {
  LoopKind loop;
  std::size_t cases;
  std::size_t random_programs;
};

class Recordings : public testing::TestWithParam<Count> {
 protected:
  // Runs each of the file's recordings for this loop in each way, and returns how many there were.
  static std::size_t replay(const std::filesystem::path& file,
                            const std::vector<RunOptions>& ways) {
    std::size_t recordings = 0;
    for (const Source& source : read_sources(file)) {
      const auto expectations = read_expectations(source);
      const auto expected = expectations.find(GetParam().loop);
      if (expected == expectations.end()) continue;
      const Scenario scenario = read_scenario(source);
      for (const RunOptions& way : ways) {
        const std::string mismatch = mismatch_text(run_scenario(scenario, way), expected->second);
        EXPECT_TRUE(mismatch.empty())
            << source.name << " on " << way.choices.queue << ", " << way.choices.jobs << ", "
            << way.choices.timers << ": " << scenario.title << '\n'
            << mismatch;
      }
      ++recordings;
    }
    return recordings;
  }

  static void replay_all(const std::vector<RunOptions>& ways) {
    const std::filesystem::path folder = TICK_ORDERING_DIR;
    std::size_t cases = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder / "cases")) {
      cases += replay(file, ways);
    }
    EXPECT_EQ(cases, GetParam().cases);
    EXPECT_EQ(replay(folder / "random.jsonl", ways) + replay(folder / "random-browser.jsonl", ways),
              GetParam().random_programs);
  }
};

TEST_P(Recordings, MatchOnTheDefaultTypesWithNoObserver) { replay_all({{GetParam().loop}}); }

TEST_P(Recordings, MatchOnEveryCombinationOfChoices) {
  std::vector<RunOptions> ways;
  for (const Choices& choices : all_choices()) {
    ways.push_back({GetParam().loop, Detail::moments, choices});
  }
  ASSERT_GT(ways.size(), 1U);
  replay_all(ways);
}

std::string test_name(const testing::TestParamInfo<Count>& info) {
  return std::string(info.param.loop == LoopKind::legacy ? "legacy" : name_of(info.param.loop));
}

INSTANTIATE_TEST_SUITE_P(Ordering, Recordings,
                         testing::Values(Count{LoopKind::node, 76, 300},
                                         Count{LoopKind::legacy, 70, 300},
                                         Count{LoopKind::browser, 33, 70}),
                         test_name);

}  // namespace
}  // namespace tickbench::trace
