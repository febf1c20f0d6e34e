#include "compare/contender.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "report/contests.hpp"
#include "report/output.hpp"
#include "results/accumulator.hpp"
#include "run/executable.hpp"
#include "run/native_jobs.hpp"
#include "support/name_filter.hpp"
#include "support/temporary_folder.hpp"

namespace tickbench::compare {
namespace {

namespace fs = std::filesystem;
using run::Executable;
using run::Measurement;
using Names = std::span<const std::string>;
using Measure = std::function<Measurement(Names)>;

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

std::optional<ResultFile> sample(const Measure& measure, Names names) {
  Measurement measurement = measure(names);
  if (measurement.was_interrupted()) return std::nullopt;
  if (!measurement.is_lost || names.size() == 1) {
    std::ranges::for_each(measurement.results.benchmarks, keep_fastest_repetition);
    return std::move(measurement.results);
  }
  // Finds which benchmark crashed or hung, so that it costs no other its result.
  results::Accumulator all;
  for (const std::string& name : names) {
    std::optional<ResultFile> one = sample(measure, {&name, 1});
    if (!one) return std::nullopt;
    all.add(std::move(*one));
  }
  return std::move(all.file());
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
void discount_queueing(Benchmark& benchmark, Seconds queued) {
  const std::size_t count = benchmark.real_ns.size();
  const double iterations = median(benchmark.iterations).value_or(0) * static_cast<double>(count);
  if (has_option(benchmark, "/manual_time") || iterations < 1 || benchmark.cpu_ns.size() != count) {
    return;
  }
  benchmark.real_ns = process_means(benchmark.real_ns);
  benchmark.cpu_ns = process_means(benchmark.cpu_ns);
  double& real = benchmark.real_ns.front().value;
  real = std::min(
      real, std::max(real - queued.count() * 1e9 / iterations, benchmark.cpu_ns.front().value));
}

std::optional<ResultFile> sample_mean(const Executable& executable, const Benchmark& sampled,
                                      const SamplingOptions& options) {
  Measurement measurement =
      executable.measure({&sampled.run_name, 1}, long_sampling(sampled, options));
  if (measurement.was_interrupted()) return std::nullopt;
  const bool per_operation = is_suite(measurement.results);
  for (Benchmark& benchmark : measurement.results.benchmarks) {
    discount_queueing(benchmark, measurement.process.queued);
    Series mean = process_means(per_operation ? time_per_operation(benchmark) : benchmark.real_ns);
    benchmark.clear_readings();
    benchmark.counters[mean_metric().key] = std::move(mean);
  }
  return std::move(measurement.results);
}

Contender executable_contender(const std::string& path, const SamplingOptions& options) {
  const Executable executable(path);
  const run::Sampling sampling{options.repetitions, options.min_time_seconds,
                               Seconds(options.time_limit_seconds)};
  const Measure measure = [=](Names names) { return executable.measure(names, sampling); };
  return {path, executable.benchmarks(), [=](Names names) { return sample(measure, names); },
          [=](const Benchmark& sampled) { return sample_mean(executable, sampled, options); }};
}

Contender build_contender(const std::string& path, const SamplingOptions& options) {
  const Measure measure = [=](Names names) {
    const TemporaryFolder folder;  // A `run` that we have to kill cannot remove its own.
    ProcessResult process = run_process({.arguments = {path, "run", "--processes", "1", "--filter",
                                                       run::exact_filter(names), "--out", "-"},
                                         .environment = {"TMPDIR=" + folder.path().string()},
                                         .time_limit = Seconds(options.time_limit_seconds)});
    std::string text = std::move(process.output);
    return run::read_measurement(std::move(process), std::move(text), names);
  };
  // The other kinds of row report their own tails, and a peer's stalls are not ours to gate on.
  const auto long_run = [options, ours = run::bundled_executable(path, "tick")](
                            const Benchmark& sampled) -> std::optional<ResultFile> {
    const auto name = results::RowName::split(sampled.run_name);
    if (!name || !results::is_ours(name->subject) || !fs::exists(ours) ||
        report::kind_of(name->workload, sampled) != WorkloadKind::throughput) {
      return ResultFile{};
    }
    return sample_mean(Executable(ours), sampled, options);
  };
  return {path, run::lines_of_listing(run_process({.arguments = {path, "list"}}), path),
          [=](Names names) { return sample(measure, names); }, long_run};
}

Contender open(const std::string& path, const SamplingOptions& options) {
  try {
    return executable_contender(path, options);
  } catch (const std::runtime_error&) {
    if (!run_process({.arguments = {path, "--version"}}).output.starts_with("tickbench ")) throw;
    return build_contender(path, options);
  }
}

}  // namespace

bool is_program(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start != "\177ELF" && !start.starts_with("#!")) return false;
  if (access(path.c_str(), X_OK) == 0) return true;
  throw std::runtime_error(path + " is a program, but is not executable; try chmod +x");
}

std::array<Contender, 2> open_contenders(const CompareOptions& options) {
  const auto matches = name_filter(options.filter);
  std::array both = {open(options.before, options.sampling), open(options.after, options.sampling)};
  for (Contender& contender : both) {
    std::erase_if(contender.benchmarks, std::not_fn(matches));
    if (options.sampling.long_run_seconds == 0) contender.sample_mean = nullptr;
  }
  if (both[0].benchmarks.empty() && both[1].benchmarks.empty()) {
    report::throw_nothing_matches(options.filter);
  }
  return both;
}

}  // namespace tickbench::compare
