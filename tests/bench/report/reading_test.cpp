#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "result_text.hpp"
#include "results/statistics.hpp"
#include "results/writer.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace tickbench::test {
namespace {

namespace fs = std::filesystem;

std::string parse_error(const std::string& text) {
  return error_of([&] { parse_results(text, "in.json"); });
}

std::string aggregate(const std::string& kind, double time) {
  return row("a_" + kind, time,
             R"("run_name": "a", "run_type": "aggregate", "aggregate_name": ")" + kind + '"');
}

TEST(Reading, ConvertsEveryTimeUnit) {
  const auto file =
      results({row("a", 2, R"("time_unit": "us")"), row("b", 2, R"("time_unit": "ms")"),
               row("c", 2, R"("time_unit": "s")")});
  EXPECT_EQ(median(file.benchmarks[0].real_ns), 2e3);
  EXPECT_EQ(median(file.benchmarks[1].real_ns), 2e6);
  EXPECT_EQ(median(file.benchmarks[2].cpu_ns), 2e9);
}

TEST(Reading, PrefersRepetitionsThenTheMedianThenTheMean) {
  const auto time = [](const ResultFile& file) { return median(file.benchmarks.at(0).real_ns); };
  EXPECT_EQ(time(results({aggregate("median", 9), row("a", 1), row("a", 3), aggregate("mean", 9)})),
            2);
  EXPECT_EQ(time(results({aggregate("mean", 9), aggregate("median", 8), aggregate("cv", 1)})), 8);
  EXPECT_EQ(time(results({aggregate("stddev", 1), aggregate("mean", 9)})), 9);
  EXPECT_EQ(time(results({aggregate("stddev", 1)})), std::nullopt);
}

TEST(Reading, AggregatesGiveASpread) {
  EXPECT_EQ(time_spread(results({aggregate("median", 8), aggregate("stddev", 2)}).benchmarks[0]),
            0.25);
}

TEST(Reading, ASuffixMarksAnAggregateOnlyWithoutARunType) {
  EXPECT_EQ(results({row("a", 1), row("a_mean", 5), row("a_BigO", 1)}).benchmarks.size(), 1U);
  EXPECT_EQ(
      results({row("a", 1), row("a_mean", 5, R"("run_type": "iteration")")}).benchmarks.size(), 2U);
}

TEST(Reading, AFailedRepetitionIsNoSample) {
  const auto file = results({row("a", 0, R"("error_occurred": true, "error_message": "late")"),
                             row("a", 10), row("a", 12)});
  EXPECT_EQ(median(file.benchmarks[0].real_ns), 11);
  EXPECT_EQ(file.benchmarks[0].problem(), "1 of 3 failed: late");
  EXPECT_FALSE(file.benchmarks[0].usable());
}

TEST(Reading, ASkippedRowNeedsNoTime) {
  const auto file = results({R"({"name": "a", "skipped": true, "skip_message": "no bun"})"});
  EXPECT_EQ(file.benchmarks[0].problem(), "skipped: no bun");
}

TEST(Reading, NamesakesStayApart) {
  const auto file =
      results({row("a", 1, R"("family_index": 0)"), row("a", 9, R"("family_index": 1)")});
  ASSERT_EQ(file.benchmarks.size(), 2U);
  EXPECT_EQ(file.benchmarks[1].name, "a #2");
  EXPECT_EQ(median(file.benchmarks[1].real_ns), 9);
  EXPECT_EQ(file.warnings.size(), 1U);
}

TEST(Reading, JoinedRunsAreSeparateProcessesWhateverTheirIndexes) {
  const auto file = parse_results(result_text({row("a", 10, R"("family_index": 0)")}) +
                                      result_text({row("a", 12, R"("family_index": 4)")}),
                                  "in.json");
  ASSERT_EQ(file.benchmarks.size(), 1U);
  EXPECT_EQ(per_process(file.benchmarks[0].real_ns), (std::vector<double>{10, 12}));
}

TEST(Reading, NonFiniteCountersAreReadAndStringsAreLeftAlone) {
  const auto file = results({row(
      "x: nan", 1, R"("a": NaN, "b":-nan, "c": -Infinity, "d": inf, "e": 7, "f": [NaN,  inf])")});
  EXPECT_EQ(file.benchmarks[0].name, "x: nan");
  EXPECT_EQ(file.benchmarks[0].counters.size(), 5U);
  EXPECT_EQ(file.benchmarks[0].counter("c"), std::nullopt);
  EXPECT_EQ(file.benchmarks[0].counter("e"), 7);
}

TEST(Reading, StringsKeepWhateverBytesTheyHad) {
  const std::string odd = "\x1b[31m\t\xff\xc3 µ \xed\xa0\x80 \xf0\x9f";
  const auto file =
      results({row(odd, 1, fmt::format(R"("{0}": 7, "label": "{0}")", odd)), row("b", 2)},
              fmt::format(R"("note": "{}")", odd));
  ASSERT_EQ(file.benchmarks.size(), 2U);
  EXPECT_EQ(file.benchmarks[0].name, odd);
  EXPECT_EQ(file.benchmarks[0].label, odd);
  EXPECT_EQ(file.benchmarks[0].counter(odd), 7);
  EXPECT_EQ(file.context_value("note"), odd);
}

TEST(Reading, ACounterMayHaveTheNameOfAnyField) {
  for (const char* name : {"name", "run_name", "run_type", "aggregate_name", "label", "time_unit",
                           "real_time", "cpu_time", "iterations", "threads", "process",
                           "family_index", "skipped", "error_occurred", "error_message"}) {
    const auto with = [&](const char* value) {
      return row("a", 40, fmt::format(R"("iterations": 9, "{}": {})", name, value));
    };
    const auto file = results({with("3.0e+00"), with("5.0e+00"), with("NaN")});
    ASSERT_EQ(file.benchmarks.size(), 1U) << name;
    EXPECT_EQ(per_process(file.benchmarks[0].real_ns), std::vector{40.0}) << name;
    EXPECT_TRUE(file.benchmarks[0].usable()) << name;
    EXPECT_EQ(file.benchmarks[0].counter(name), 4) << name;
  }
}

TEST(Reading, JoinedRunsOfAnotherBuildOrVersionStayApart) {
  const auto joined = [](const std::string& key) {
    const auto run = [&](int value) {
      return result_text({row("w/libuv/1", value), row("w/asio/1", value)},
                         fmt::format(R"("{}": "v{}")", key, value));
    };
    return parse_results(run(1) + run(2) + run(1), "in.json");
  };
  const ResultFile versions = joined("version_libuv");
  ASSERT_EQ(versions.benchmarks.size(), 3U);
  EXPECT_EQ(per_process(versions.benchmarks[0].real_ns), (std::vector<double>{1, 1}));
  EXPECT_EQ(per_process(versions.benchmarks[1].real_ns), (std::vector<double>{1, 2, 1}));
  EXPECT_EQ(versions.benchmarks[2].name, "w/libuv/1 #2");
  EXPECT_CONTAINS(versions.warnings.at(0), "version_libuv: v1, then v2");
  EXPECT_EQ(joined("commit").benchmarks.size(), 4U);
  EXPECT_CONTAINS(joined("my_own_key").warnings.at(0), "my_own_key: v1, then v2");
  EXPECT_EQ(joined("host_name").warnings,
            std::vector<std::string>{"the joined runs differ in host_name"});
  EXPECT_TRUE(joined("date").warnings.empty());
}

TEST(Writing, EveryRowHasTimesAndNoneSaysWhoRanIt) {
  const auto written = nlohmann::json::parse(
      result_json(results({row("a", 2, R"("time_unit": "us", "hits": 7, "cv": NaN)"),
                           R"({"name": "b", "skipped": true, "skip_message": "why"})",
                           R"({"name": "c", "error_occurred": true})"},
                          R"("host_name": "secret", "num_cpus": 2, "load_avg": [1])")));
  EXPECT_EQ(written["context"].dump(), R"({"load_avg":[1],"num_cpus":2})");
  const auto& rows = written["benchmarks"];
  ASSERT_EQ(rows.size(), 3U);
  for (const auto& one : rows) {
    EXPECT_TRUE(one.at("real_time").is_number() && one.at("cpu_time").is_number());
    EXPECT_EQ(one.at("time_unit"), "ns");
  }
  EXPECT_EQ(rows[0].at("real_time"), 2000);
  EXPECT_EQ(rows[0].at("hits"), 7);
  EXPECT_EQ(rows[1].at("skip_message"), "why");
  EXPECT_EQ(rows[2].at("error_occurred"), true);
}

TEST(Reading, ErrorsNameTheFileThePlaceAndTheCause) {
  const std::string good = result_text({row("a", 1)});
  const std::vector<std::array<std::string, 3>> cases = {
      {" \n", "in.json", "empty"},
      {result_text({}), "in.json", "no benchmarks"},
      {good.substr(0, good.size() - 10), "in.json: line 2", "ends early"},
      {good + "oops", "in.json: line 4", "not valid JSON"},
      {result_text({row("a", 1, R"("iterations": 1,000)")}), "in.json: line 2", "locale"},
      {result_text({row("a", 1, R"("time_unit": "min")")}), "line 2", "unknown time_unit"},
      {result_text({row("a", -1)}), "line 2", "negative"},
      {result_text({R"({"name": "a"})"}), "line 2", "no \"real_time\""},
      {result_text({R"({"real_time": 1})"}), "line 2", "no \"name\""},
      {result_text({R"({"name": "a", "real_time": "1"})"}), "line 2", "must be a number"},
      {result_text({R"({"name": 5})"}), "line 2", "must be a string"},
      {result_text({"7"}), "line 2", "not a Google Benchmark result"},
      {"[]", "line 1", "not a Google Benchmark result"},
      {R"({"main": []})", "line 1", "not a Google Benchmark result"},
      {"{\"a\": " + std::string(100'000, '['), "line 1", "limit of 32 levels"},
      {result_text({row("a", 1)}, R"("tickbench_format": "2")"), "line 1", "newer tickbench"}};
  for (const auto& [text, place, cause] : cases) {
    EXPECT_CONTAINS(parse_error(text), place);
    EXPECT_CONTAINS(parse_error(text), cause);
  }
}

TEST(Reading, EveryTruncationIsRefused) {
  const std::string text = result_text({row("a", 1, R"("x": NaN, "label": "a\"b")")});
  for (std::size_t length = 0; length + 1 < text.size(); ++length) {
    EXPECT_CONTAINS(parse_error(text.substr(0, length)), "in.json") << length;
  }
}

class Files : public testing::Test {
 protected:
  std::string holding(const std::string& bytes) const {
    std::ofstream(folder / "file", std::ios::binary) << bytes;
    return folder / "file";
  }

  TemporaryFolder scratch;
  fs::path folder = scratch.path();
};

TEST_F(Files, ByteOrderMarksAndUtf16ReadAsPlainText) {
  using namespace std::string_literals;
  EXPECT_EQ(read_text_file(holding("\xEF\xBB\xBF{}"), 99), "{}");
  EXPECT_EQ(read_text_file(holding("\xFF\xFE{\0\xB5\0"s), 99), "{µ");
  EXPECT_EQ(read_text_file(holding("\xFE\xFF\0{\0\xB5"s), 99), "{µ");
  EXPECT_CONTAINS(error_of([&] { read_text_file(holding("\xFF\xFE{"), 99); }), "UTF-16");
}

TEST_F(Files, TheSizeLimitHoldsForFilesAndEndlessStreams) {
  EXPECT_CONTAINS(error_of([&] { read_text_file(holding("12345"), 4); }), "limit");
  EXPECT_CONTAINS(error_of([&] { read_text_file("/dev/zero", 1 << 20); }), "limit of 1 MiB");
}

TEST_F(Files, WritingKeepsLinksAndPermissionsAndLeavesNoDraft) {
  const std::string target = holding("old");
  fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(target, folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_text_file(target, 99), "new");
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2);
}

TEST_F(Files, UnwritablePathsAreNamedUpFront) {
  EXPECT_CONTAINS(error_of([&] { check_writable(folder); }), "Is a directory");
  EXPECT_CONTAINS(error_of([&] { check_writable(folder / "none" / "x"); }), "none/x");
  EXPECT_CONTAINS(error_of([&] { check_distinct(folder / "." / "file", holding("x")); }), "input");
}

}  // namespace
}  // namespace tickbench::test
