#include "results/accumulator.hpp"

#include <utility>

namespace tickbench::results {
namespace {

void pool(Benchmark& pooled, Benchmark more, std::size_t first_process) {
  const auto append = [first_process](Series& series, const Series& readings) {
    for (const auto& [process, value] : readings)
      series.push_back({first_process + process, value});
  };
  append(pooled.real_ns, more.real_ns);
  append(pooled.cpu_ns, more.cpu_ns);
  append(pooled.iterations, more.iterations);
  for (const auto& [name, series] : more.counters) append(pooled.counters[name], series);
  if (pooled.label.empty()) pooled.label = std::move(more.label);
  if (more.stddev_ns) pooled.stddev_ns = more.stddev_ns;
  if (!pooled.failed() && more.failures + more.skips > 0) pooled.message = std::move(more.message);
  pooled.repetitions += more.repetitions;
  pooled.failures += more.failures;
  pooled.skips += more.skips;
}

}  // namespace

void Accumulator::add(ResultFile run) {
  file_.context.merge(run.context);
  if (file_.context_json.empty()) file_.context_json = std::move(run.context_json);
  for (std::string& warning : run.warnings) {
    if (warned_.insert(warning).second) file_.warnings.push_back(std::move(warning));
  }
  for (Benchmark& benchmark : run.benchmarks) {
    const auto [position, is_new] = positions_.try_emplace(benchmark.name, positions_.size());
    if (is_new)
      file_.benchmarks.push_back({.name = benchmark.name, .run_name = benchmark.run_name});
    pool(file_.benchmarks[position->second], std::move(benchmark), file_.processes);
  }
  file_.processes += run.processes;
}

}  // namespace tickbench::results
