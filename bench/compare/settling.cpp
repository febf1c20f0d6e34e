#include "compare/settling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "compare/contender.hpp"
#include "run/executable.hpp"
#include "support/escape.hpp"

namespace tickbench::compare {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t most_names = 20, longest_filter = 2000;
constexpr int fewest_settling_processes = 40;

bool can_run(const std::string& path) try {
  return is_program(path);
} catch (const std::runtime_error&) {
  return false;
}

// Our files keep no path, but this build can measure its own subjects again.
bool has_rows(const ResultFile& file, const Words& names, const CompareOptions& options) try {
  if (!file.context.contains("tickbench_format")) return false;
  CompareOptions again = options;
  again.before = again.after = std::filesystem::read_symlink("/proc/self/exe");
  const Words rows = open_contenders(again)[0].benchmarks;
  return std::ranges::any_of(
      names, [&](const std::string& name) { return std::ranges::count(rows, name) > 0; });
} catch (const std::runtime_error&) {
  return false;
}

Words programs_behind(const std::array<ResultFile, 2>& sides, const Words& names,
                      const CompareOptions& options) {
  const std::string before = sides[0].context_value("executable");
  const std::string after = sides[1].context_value("executable");
  if (!options.subjects.empty()) {
    if (can_run(before)) return {before};
    if (!has_rows(sides[0], names, options)) return {};
    return {std::filesystem::read_symlink("/proc/self/exe")};
  }
  // One path for both was built anew between the runs, and the old program is gone.
  std::error_code ignored;
  const bool are_here =
      can_run(before) && can_run(after) && !std::filesystem::equivalent(before, after, ignored);
  return are_here ? Words{before, after} : Words{};
}

void add_flag(Words& words, const char* flag, const Words& values) {
  if (values.empty() || values.front().empty()) return;
  words.emplace_back(flag);
  words.insert(words.end(), values.begin(), values.end());
}

void add_if_changed(Words& words, const char* flag, double value, double usual) {
  if (value != usual) add_flag(words, flag, {fmt::format("{}", value)});
}

}  // namespace

std::string settling_command(const Comparison& comparison, const std::array<ResultFile, 2>& sides,
                             const CompareOptions& options) {
  Words names;
  for (const Outcome& outcome : comparison.outcomes) {
    if (outcome.verdict == Verdict::unconfirmed) names.push_back(outcome.run_name);
  }
  if (names.empty()) return "";
  const bool ran_programs = comparison.rule.interleaved;
  Words words = !ran_programs              ? programs_behind(sides, names, options)
                : options.subjects.empty() ? Words{options.before, options.after}
                                           : Words{options.before};
  if (words.empty()) return "";
  for (std::string& path : words) path.insert(0, path.starts_with('-') ? "./" : "");
  words.insert(words.begin(), {options.invoked_as, "compare"});

  const CompareOptions usual;
  const SamplingOptions& sampling = options.sampling;
  const int more = std::clamp(2 * options.processes, fewest_settling_processes, most_processes);
  add_flag(words, "--subjects", options.subjects);
  add_flag(words, "--with", options.own_executables);
  add_flag(words, "--metric", {options.metric});
  add_if_changed(words, "--processes", ran_programs ? more : options.processes, usual.processes);
  add_if_changed(words, "--threshold", options.threshold_percent, usual.threshold_percent);
  add_if_changed(words, "--repetitions", sampling.repetitions, usual.sampling.repetitions);
  add_if_changed(words, "--min-time", sampling.min_time_seconds, usual.sampling.min_time_seconds);
  add_if_changed(words, "--long-run", sampling.long_run_seconds, usual.sampling.long_run_seconds);
  add_if_changed(words, "--timeout", sampling.time_limit_seconds,
                 usual.sampling.time_limit_seconds);
  const std::string exact = run::exact_filter(names);
  const bool is_short = names.size() <= most_names && exact.size() <= longest_filter;
  add_flag(words, "--filter", {is_short ? exact : options.filter});
  if (!options.arguments.empty()) words.emplace_back("--");
  words.insert(words.end(), options.arguments.begin(), options.arguments.end());

  std::string command;
  for (const std::string& word : words)
    command += (command.empty() ? "" : " ") + escape_shell(word);
  return command;
}

}  // namespace tickbench::compare
