#include "run/measurement.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "results/reader.hpp"
#include "results/row_name.hpp"
#include "workloads/catalog.hpp"

namespace tickbench::run {
namespace {

using results::Benchmark;

void recognise_skip(Benchmark& benchmark) {
  if (!benchmark.failed() || !benchmark.message.starts_with(skipped_prefix) ||
      !results::RowName::split(benchmark.run_name)) {
    return;
  }
  benchmark.message.erase(0, skipped_prefix.size());
  benchmark.skips += std::exchange(benchmark.failures, 0);
}

}  // namespace

Benchmark failed_benchmark(const std::string& name, std::string message) {
  return {.name = name,
          .run_name = name,
          .repetitions = 1,
          .failures = 1,
          .message = std::move(message)};
}

Measurement read_measurement(ProcessResult process, std::string text,
                             std::span<const std::string> names) {
  results::ResultFile results;
  std::vector<Benchmark>& benchmarks = results.benchmarks;
  std::string failure = process.failure;
  try {
    results = results::parse_results(std::move(text), "its output");
    std::ranges::for_each(benchmarks, recognise_skip);
    // A row's own message says more than the exit status that comes with it.
    if (std::ranges::any_of(benchmarks, &Benchmark::failed)) failure.clear();
  } catch (const std::runtime_error& error) {
    if (failure.empty()) failure = std::string("gave no valid result: ") + error.what();
  }
  const bool is_lost = !failure.empty();
  std::erase_if(benchmarks, [&](const Benchmark& benchmark) {
    return is_lost || std::ranges::count(names, benchmark.run_name) == 0;
  });
  for (Benchmark& benchmark : benchmarks) {
    if (benchmark.usable() || benchmark.failed() || benchmark.skipped()) continue;
    benchmark.failures = 1;
    benchmark.message = "it gave no usable time";
  }
  for (const std::string& name : names) {
    if (std::ranges::count(benchmarks, name, &Benchmark::run_name) > 0) continue;
    benchmarks.push_back(
        failed_benchmark(name, "the process " + (is_lost ? failure : "gave no result for it")));
  }
  return {std::move(results), std::move(process), is_lost};
}

}  // namespace tickbench::run
