#include "results/row_gatherer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace tickbench::results {
namespace {

double nanoseconds_in(const std::string& unit) {
  if (unit == "ns" || unit.empty()) return 1;
  if (unit == "us") return 1e3;
  if (unit == "ms") return 1e6;
  if (unit == "s") return 1e9;
  throw std::invalid_argument(
      fmt::format("unknown time_unit \"{:.40}\"; expected ns, us, ms or s", unit));
}

// Empty for a repetition. Files from before 2019 mark an aggregate only by the end of its name.
std::string aggregate_of(const ResultRow& row, const std::string& name) {
  std::string aggregate = row.aggregate_name.value_or("");
  if (!aggregate.empty() || row.run_type == "iteration") return aggregate;
  for (const std::string_view suffix : {"_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"}) {
    if (name.ends_with(suffix)) return std::string(suffix.substr(1));
  }
  return row.run_type == "aggregate" ? "unknown" : "";
}

std::string run_name_of(const ResultRow& row, const std::string& name,
                        const std::string& aggregate) {
  if (row.run_name && !row.run_name->empty()) return *row.run_name;
  const bool has_suffix = !aggregate.empty() && name.ends_with("_" + aggregate);
  return has_suffix ? name.substr(0, name.size() - aggregate.size() - 1) : name;
}

// A counter that is named like one of the library's own comes first, and gives way to it.
void drop_repeated_counters(std::vector<std::pair<std::string, double>>& counters) {
  if (counters.size() < 2) return;
  std::ranges::reverse(counters);
  std::ranges::stable_sort(counters, {}, &std::pair<std::string, double>::first);
  const auto are_namesakes = [](const auto& a, const auto& b) { return a.first == b.first; };
  counters.erase(std::unique(counters.begin(), counters.end(), are_namesakes), counters.end());
}

}  // namespace

std::size_t RowGatherer::locate(const ResultRow& row, const std::string& run_name,
                                std::size_t process) {
  auto& indexes = by_name_[std::pmr::string(run_name)];
  const std::size_t first = indexes.empty() ? run_.benchmarks.size() : indexes.front();
  const auto [entry, is_new] =
      occurrences_.try_emplace({first, process, row.family.value_or(0), row.instance.value_or(0)});
  if (is_new) entry->second = namesakes_[{first, process}]++;
  const std::size_t occurrence = entry->second;
  if (occurrence == indexes.size()) {
    indexes.push_back(run_.benchmarks.size());
    sources_.push_back(Source::none);
    Benchmark& benchmark = run_.benchmarks.emplace_back();
    benchmark.run_name = run_name;
    benchmark.name = numbered(run_name, occurrence);
    if (occurrence == 1) {
      run_.warnings.push_back(
          fmt::format("different benchmarks share the name {}; later ones are numbered", run_name));
    }
  }
  return indexes[occurrence];
}

void RowGatherer::add(ResultRow row) {
  if (!row.name) throw std::invalid_argument("a benchmark has no \"name\"");
  const std::string& name = *row.name;
  const std::string aggregate = aggregate_of(row, name);
  if (aggregate == "BigO" || aggregate == "RMS") return;

  const std::size_t process =
      processes_.try_emplace(row.process.value_or(0), processes_.size()).first->second;
  run_.processes = processes_.size();
  const std::size_t index = locate(row, run_name_of(row, name, aggregate), process);
  Benchmark& benchmark = run_.benchmarks[index];
  const bool failed = row.failed == true;
  const bool skipped = row.skipped == true;
  if (benchmark.label.empty()) benchmark.label = std::move(row.label).value_or("");
  if (aggregate.empty() && !skipped) ++benchmark.repetitions;
  if (failed || skipped) {
    if (!benchmark.failed()) benchmark.message = std::move(row.message).value_or("");
    ++(failed ? benchmark.failures : benchmark.skips);
    return;
  }

  const double scale = nanoseconds_in(row.time_unit.value_or(""));
  const double real_ns = row.real_time.value_or(NAN) * scale;
  if (aggregate == "stddev" && std::isfinite(real_ns)) benchmark.stddev_ns = real_ns;
  const Source source = aggregate.empty()       ? Source::repetitions
                        : aggregate == "median" ? Source::median
                        : aggregate == "mean"   ? Source::mean
                                                : Source::none;
  if (source == Source::none || source < sources_[index]) return;
  if (!row.real_time) throw std::invalid_argument(name + " has no \"real_time\"");
  if (real_ns < 0) throw std::invalid_argument(name + " has a negative \"real_time\"");
  if (std::exchange(sources_[index], source) < source) benchmark.clear_readings();
  const auto record = [process](Series& series, double value) {
    if (std::isfinite(value)) series.push_back({process, value});
  };
  record(benchmark.real_ns, real_ns);
  record(benchmark.cpu_ns, row.cpu_time.value_or(NAN) * scale);
  // An aggregate's "iterations" counts its repetitions.
  if (aggregate.empty()) {
    record(benchmark.iterations, row.iterations.value_or(NAN) / row.threads.value_or(1));
  }
  drop_repeated_counters(row.counters);
  for (auto& [key, value] : row.counters) record(benchmark.counters[std::move(key)], value);
}

}  // namespace tickbench::results
