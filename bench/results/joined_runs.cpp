#include "results/joined_runs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "results/accumulator.hpp"
#include "results/row_name.hpp"

namespace tickbench::results {
namespace {

constexpr std::array build_and_machine = {
    "commit", "compiler", "flags", "build_type", "library_build_type", "cpu", "num_cpus"};
// These differ between two runs of one program on one machine.
constexpr std::array passing_keys = {"date", "mhz_per_cpu", "interrupted"};
constexpr std::size_t most_values_named = 8;

std::string origin_of(const Benchmark& benchmark, const ResultFile& run) {
  std::string origin;
  for (const char* key : build_and_machine) origin += run.context_value(key) + '\0';
  if (const auto name = RowName::split(benchmark.run_name)) {
    origin += run.context_value(is_ours(name->subject) ? "poll_backend" : name->version_key());
  }
  return origin;
}

std::vector<std::string> differences(const std::vector<ResultFile>& runs) {
  std::map<std::string_view, std::vector<std::string_view>> values_by_key;
  for (const ResultFile& run : runs) {
    for (const auto& [key, value] : run.context) {
      auto& values = values_by_key[key];
      if (values.size() < most_values_named && std::ranges::count(values, value) == 0) {
        values.emplace_back(value);
      }
    }
  }
  for (const char* key : passing_keys) values_by_key.erase(key);
  std::vector<std::string> warnings;
  for (const auto& [key, values] : values_by_key) {
    if (values.size() < 2) continue;
    warnings.push_back(
        fmt::format("the joined runs differ in {}{}", key,
                    is_private_key(key) ? "" : fmt::format(": {}", fmt::join(values, ", then "))));
  }
  return warnings;
}

}  // namespace

ResultFile pool_joined_runs(std::vector<ResultFile> runs) {
  if (runs.size() == 1) return std::move(runs.front());
  Accumulator accumulator;
  accumulator.file().warnings = differences(runs);
  std::unordered_map<std::string, std::string> name_by_origin;
  std::unordered_map<std::string, std::size_t> namesakes;
  bool any_kept_apart = false;
  for (ResultFile& run : runs) {
    for (Benchmark& benchmark : run.benchmarks) {
      const auto [entry, is_new] =
          name_by_origin.try_emplace(benchmark.name + '\0' + origin_of(benchmark, run));
      if (is_new) entry->second = numbered(benchmark.run_name, namesakes[benchmark.run_name]++);
      any_kept_apart |= entry->second != benchmark.name;
      benchmark.name = entry->second;
    }
    accumulator.add(std::move(run));
  }
  if (any_kept_apart) {
    accumulator.file().warnings.emplace_back(
        "a benchmark from another build, machine or version is not pooled with the first, but "
        "numbered");
  }
  return std::move(accumulator.file());
}

}  // namespace tickbench::results
