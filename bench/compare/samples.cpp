#include "compare/samples.hpp"

#include <algorithm>

#include "results/accumulator.hpp"

namespace tickbench::compare {
namespace {

constexpr int most_retries = 3;

// Noise only ever adds time, so the fastest of several short repetitions is the steadiest figure.
void keep_fastest_repetition(Benchmark& benchmark) {
  const std::size_t count = benchmark.real_ns.size();
  if (count < 2) return;
  const Series times = time_per_operation(benchmark);
  const auto fastest = static_cast<std::size_t>(
      std::ranges::min_element(times, {}, &Reading::value) - times.begin());
  const auto keep = [&](Series& series) {
    if (series.size() == count) series = {series[fastest]};
  };
  keep(benchmark.real_ns);
  keep(benchmark.cpu_ns);
  for (auto& [key, series] : benchmark.counters) {
    const auto metric = metric_for(key);
    if (key == "ops" || (metric && metric->unit == Metric::Unit::rate)) keep(series);
  }
}

bool has_option(const Benchmark& benchmark, std::string_view option) {
  return benchmark.run_name.find(option) != std::string::npos;
}

// One long repetition if we may choose its length, since a stall may need a long loop to build up.
run::Sampling long_sampling(const Benchmark& sampled, const SamplingOptions& options) {
  constexpr double most_repetitions = 1000;
  const Seconds limit(options.time_limit_seconds);
  const double iteration = std::max(median(sampled.real_ns).value_or(0) / 1e9, 1e-12);
  const double fewest = 2.0 * options.repetitions;
  if (has_option(sampled, "/iterations:") || has_option(sampled, "/min_time:")) {
    const double repetition = iteration * std::max(median(sampled.iterations).value_or(1), 1.0);
    const double wanted = std::max(options.long_run_seconds / repetition, fewest);
    return {static_cast<int>(std::min(wanted, most_repetitions)), options.min_time_seconds, limit};
  }
  // Google Benchmark's minimum is of CPU time, of which a benchmark that waits uses little.
  const bool by_cpu = !has_option(sampled, "/real_time") && !has_option(sampled, "/manual_time");
  const double cpu_share = by_cpu ? median(sampled.cpu_ns).value_or(0) / 1e9 / iteration : 1;
  return {1,
          std::max(options.long_run_seconds, fewest * iteration) * std::clamp(cpu_share, 1e-3, 1.0),
          limit};
}

// A wait for a core is the machine's doing, and is taken out. Sleeping is the benchmark's own.
void discount_queueing(Benchmark& benchmark, std::optional<Seconds> asleep) {
  const std::size_t count = benchmark.real_ns.size();
  const double iterations = median(benchmark.iterations).value_or(0) * static_cast<double>(count);
  if (!asleep || has_option(benchmark, "/manual_time") || iterations < 1 ||
      benchmark.cpu_ns.size() != count) {
    return;
  }
  benchmark.real_ns = process_means(benchmark.real_ns);
  benchmark.cpu_ns = process_means(benchmark.cpu_ns);
  double& real = benchmark.real_ns.front().value;
  real = std::min(
      real, benchmark.cpu_ns.front().value + std::max(asleep->count(), 0.0) * 1e9 / iterations);
}

// Google Benchmark stops raising its count of iterations once a try has taken five times the
// minimum, as a preempted one may. Its repetitions then time little but the reading of the clock.
bool was_cut_short(const Benchmark& fastest, double min_time_seconds) {
  const auto iterations = median(fastest.iterations);
  if (!fastest.usable() || !iterations || has_option(fastest, "/iterations:") ||
      has_option(fastest, "/manual_time") || has_option(fastest, "/threads:")) {
    return false;
  }
  const double iteration = std::max(median(fastest.real_ns), median(fastest.cpu_ns)).value_or(0);
  return *iterations * iteration / 1e9 < min_time_seconds / 5;
}

}  // namespace

std::optional<ResultFile> sample_fastest(const Measure& measure,
                                         std::span<const std::string> names) {
  run::Measurement measurement = measure(names);
  if (measurement.was_interrupted()) return std::nullopt;
  // Finds which benchmark crashed or hung, so that it costs no other its result.
  if (measurement.is_lost && names.size() > 1) return sample_one_by_one(measure, names);
  std::vector<Benchmark>& benchmarks = measurement.results.benchmarks;
  std::ranges::for_each(benchmarks, keep_fastest_repetition);
  for (int retry = 0; retry < most_retries; ++retry) {
    std::vector<std::string> cut_short;
    for (const Benchmark& benchmark : benchmarks) {
      if (was_cut_short(benchmark, measurement.min_time_seconds))
        cut_short.push_back(benchmark.run_name);
    }
    if (cut_short.empty()) break;
    run::Measurement again = measure(cut_short);
    if (again.was_interrupted()) return std::nullopt;
    for (Benchmark& better : again.results.benchmarks) {
      keep_fastest_repetition(better);
      const auto earlier = std::ranges::find(benchmarks, better.name, &Benchmark::name);
      if (earlier != benchmarks.end() && !again.is_lost) *earlier = std::move(better);
    }
  }
  return std::move(measurement.results);
}

std::optional<ResultFile> sample_one_by_one(const Measure& measure,
                                            std::span<const std::string> names) {
  results::Accumulator all;
  for (const std::string& name : names) {
    std::optional<ResultFile> one = sample_fastest(measure, {&name, 1});
    if (!one) return std::nullopt;
    all.add(std::move(*one));
  }
  return std::move(all.file());
}

std::optional<ResultFile> sample_mean(const run::Executable& executable, const Benchmark& sampled,
                                      const SamplingOptions& options) {
  run::Measurement measurement =
      executable.measure({&sampled.run_name, 1}, long_sampling(sampled, options));
  if (measurement.was_interrupted()) return std::nullopt;
  const bool per_operation = is_suite(measurement.results);
  for (Benchmark& benchmark : measurement.results.benchmarks) {
    discount_queueing(benchmark, measurement.process.asleep);
    Series mean = process_means(per_operation ? time_per_operation(benchmark) : benchmark.real_ns);
    benchmark.clear_readings();
    benchmark.counters[mean_metric().key] = std::move(mean);
  }
  return std::move(measurement.results);
}

}  // namespace tickbench::compare
