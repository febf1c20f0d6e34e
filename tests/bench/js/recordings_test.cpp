// Every order recorded from a real runtime, run as the JavaScript that `trace --js` prints.
#include <gtest/gtest.h>

#include <filesystem>

#include "js/run.hpp"
#include "trace/javascript.hpp"
#include "trace/scenario_reader.hpp"
#include "trace/text_output.hpp"

namespace tickbench::js {
namespace {

using namespace trace;

// Returns how many recordings the file holds. They take the loop's choices in turn.
std::size_t check(const std::filesystem::path& file) {
  static std::size_t runs = 0;
  const std::size_t before = runs;
  for (const Source& source : read_sources(file)) {
    const Scenario scenario = read_scenario(source);
    for (const auto& [loop, expected] : read_expectations(source)) {
      SCOPED_TRACE(source.name + " on " + std::string(name_of(loop)));
      const Script script{scenario.module ? "/main.mjs" : "/main.js",
                          to_javascript(scenario, loop)};
      const Choices& choices = all_choices()[runs++ % all_choices().size()];
      const Outcome outcome = run_script(script, {loop, Detail::lines, choices});
      EXPECT_EQ(outcome.ending.cause, "");
      EXPECT_EQ(outcome.ending.status, 0);
      Trace printed{loop};
      for (std::size_t index = 0; index < outcome.trace.lines.size(); ++index) {
        const Line line = outcome.trace.lines[index];
        if (!line.is_error) printed.lines.push_back(line);
      }
      EXPECT_EQ(mismatch_text(printed, expected), "");
    }
  }
  return runs - before;
}

const std::filesystem::path folder = TICK_ORDERING_DIR;

TEST(RecordingsAsJavaScript, CasesMatch) {
  std::size_t checked = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder / "cases")) {
    checked += check(file);
  }
  EXPECT_GE(checked, 170U);
}

TEST(RecordingsAsJavaScript, RandomProgramsMatch) {
  EXPECT_EQ(check(folder / "random.jsonl"), 600U);
  EXPECT_EQ(check(folder / "random-browser.jsonl"), 70U);
}

}  // namespace
}  // namespace tickbench::js
