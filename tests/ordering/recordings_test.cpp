// Every order recorded from a real runtime, on every queue. Needs no Node and no browser.
#include <gtest/gtest.h>

#include <filesystem>
#include <tuple>

#include "trace/scenario_reader.hpp"
#include "trace/text_output.hpp"

namespace tickbench::trace {
namespace {

class Recordings : public testing::TestWithParam<std::tuple<LoopKind, QueueKind>> {
 protected:
  // Returns how many of the file's scenarios have a recording for this loop.
  static std::size_t check(const std::filesystem::path& file) {
    const auto [loop, queue] = GetParam();
    std::size_t checked = 0;
    for (const Source& source : read_sources(file)) {
      const auto expectations = read_expectations(source);
      if (!expectations.contains(loop)) continue;
      const Scenario scenario = read_scenario(source);
      const std::string mismatch =
          mismatch_text(run_scenario(scenario, {loop, queue}), expectations.at(loop));
      EXPECT_TRUE(mismatch.empty()) << source.name << ": " << scenario.title << '\n' << mismatch;
      ++checked;
    }
    return checked;
  }

  const std::filesystem::path folder_ = TICK_ORDERING_DIR;
};

TEST_P(Recordings, CasesMatch) {
  std::size_t checked = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder_ / "cases")) {
    checked += check(file);
  }
  EXPECT_GE(checked, 30U);
}

TEST_P(Recordings, RandomProgramsMatch) {
  const bool browser = std::get<LoopKind>(GetParam()) == LoopKind::browser;
  EXPECT_EQ(check(folder_ / (browser ? "random-browser.jsonl" : "random.jsonl")),
            browser ? 70U : 300U);
}

std::string test_name(const testing::TestParamInfo<Recordings::ParamType>& info) {
  const auto [loop, queue] = info.param;
  return std::string(loop == LoopKind::legacy ? "legacy" : name_of(loop)) + '_' +
         std::string(name_of(queue));
}

INSTANTIATE_TEST_SUITE_P(Ordering, Recordings,
                         testing::Combine(testing::ValuesIn(all_loops),
                                          testing::ValuesIn(all_queues)),
                         test_name);

}  // namespace
}  // namespace tickbench::trace
