#include "run/executable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "results/reader.hpp"
#include "support/escape.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace tickbench::run {
namespace {

constexpr Seconds listing_limit{30};
constexpr Sampling one_iteration{.min_time_seconds = 1e-9, .time_limit = listing_limit};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

// For "abc": ^((a?b)?c)$, in effect.
std::string any_ending_filter(std::string_view line) {
  constexpr std::size_t longest = 1000;  // std::regex parses by recursion.
  line.remove_prefix(line.size() - std::min(line.size(), longest));
  std::string filter = '^' + std::string(line.size(), '(');
  for (const char c : line) filter += escape_regex({&c, 1}) + ")?";
  filter.back() = '$';
  return filter;
}

}  // namespace

std::string exact_filter(std::span<const std::string> names) {
  std::string filter;
  for (const std::string& name : names)
    filter += (filter.empty() ? "^(" : "|") + escape_regex(name);
  return filter + ")$";
}

std::vector<std::string> lines_of_listing(const ProcessResult& listing,
                                          const std::string& program) {
  std::vector<std::string> lines = lines_of(listing.output);
  if (listing.failure.empty() && !lines.empty()) return lines;
  throw std::runtime_error(
      fmt::format("cannot list the benchmarks of {}: it {}", program,
                  listing.failure.empty() ? "named none, so it is not a Google Benchmark executable"
                                          : listing.failure));
}

std::vector<std::string> Executable::command_with(std::initializer_list<std::string> flags) const {
  std::vector<std::string> words = arguments_;
  words.insert(words.begin(), path_);
  words.insert(words.end(), flags);
  return words;
}

ProcessResult Executable::list(const std::string& filter) const {
  return run_process(
      {.arguments = command_with({"--benchmark_list_tests=true", "--benchmark_format=console",
                                  "--benchmark_filter=" + filter}),
       .environment = environment_,
       .time_limit = listing_limit});
}

std::pair<ProcessResult, std::string> Executable::run(const std::string& filter,
                                                      const Sampling& sampling) const {
  const TemporaryFolder folder;
  const std::string out = folder.path() / "result.json";
  // A failure is explained by the last line of standard error, so the library must leave none
  // there. Its table has a heading, which JSON has not.
  // From version 1.8, a time without the suffix that 1.7 refuses draws a warning; --v stills it.
  ProcessResult process = run_process(
      {.arguments = command_with(
           {"--benchmark_filter=" + filter, "--benchmark_out=" + out, "--benchmark_out_format=json",
            "--benchmark_format=json", "--benchmark_report_aggregates_only=false",
            fmt::format("--benchmark_repetitions={}", sampling.repetitions),
            fmt::format("--benchmark_min_time={:.9f}", sampling.min_time_seconds), "--v=-1"}),
       .environment = environment_,
       .time_limit = sampling.time_limit});
  return {std::move(process),
          std::filesystem::exists(out) ? read_text_file(out, results::max_result_bytes) : ""};
}

Measurement Executable::measure(std::span<const std::string> names,
                                const Sampling& sampling) const {
  auto [process, text] = run(exact_filter(names), sampling);
  Measurement measurement = read_measurement(std::move(process), std::move(text), names);
  measurement.min_time_seconds = sampling.min_time_seconds;
  return measurement;
}

std::vector<std::string> Executable::listed_lines() const {
  return lines_of_listing(list("."), path_);
}

// The longest name that the line ends with. Only a result file tells, so this runs it once.
std::optional<std::string> Executable::benchmark_ending(const std::string& line) const {
  const std::string text = run(any_ending_filter(line), one_iteration).second;
  if (text.empty()) return std::nullopt;
  try {
    const auto found = results::parse_results(text, path_).benchmarks;
    return std::ranges::max(found, {}, [](const auto& one) { return one.run_name.size(); })
        .run_name;
  } catch (const std::runtime_error&) {
    return line;  // A benchmark began and crashed. It will be shown as failed.
  }
}

// The names are printed in one piece. The program's own text can only come before and after them,
// but it may vary from run to run, and lack the line break that would part it from the first name.
std::vector<std::string> Executable::benchmarks() const {
  std::vector<std::string> lines = listed_lines();
  const std::vector<std::string> own_lines = lines_of(list("^no benchmark has this name$").output);
  if (own_lines.empty() || own_lines == lines) return lines;
  for (const std::string& own : own_lines) {
    if (const auto found = std::ranges::find(lines, own); found != lines.end()) lines.erase(found);
  }
  for (int end = 0; end < 2; ++end) {
    std::ranges::reverse(lines);
    for (; !lines.empty(); lines.pop_back()) {
      if (const auto name = benchmark_ending(lines.back())) {
        lines.back() = *name;
        break;
      }
    }
  }
  if (lines.empty()) throw std::runtime_error(path_ + " has no benchmarks");
  return lines;
}

}  // namespace tickbench::run
