#include "run/sampler.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "results/accumulator.hpp"
#include "run/rounds.hpp"
#include "support/escape.hpp"
#include "support/interrupt.hpp"
#include "support/progress.hpp"

namespace tickbench::run {
namespace {

class Sampler {
 public:
  Sampler(const std::vector<Job>& jobs, const SamplingPlan& plan)
      : jobs_(jobs), plan_(plan), costs_(jobs.size()) {
    for (const Job& job : jobs) {
      const bool is_skipped = !job.skip_reason.empty();
      wanted_.push_back(is_skipped ? 0 : 1);
      add({.name = job.name,
           .run_name = job.name,
           .skips = is_skipped ? 1U : 0U,
           .message = job.skip_reason});
    }
  }

  void first_round() {
    const auto order = shuffled_rounds(wanted_);
    double done = 0;
    for (const std::size_t job : order) {
      // The order is random, so the jobs so far are a fair sample of all.
      const Seconds elapsed = progress_.elapsed();
      const Seconds round = elapsed * static_cast<double>(order.size()) / std::max(done, 1.0);
      const Seconds whole = std::max(round, std::min(plan_.budget, round * plan_.most_processes));
      costs_[job] = run(job, done++ == 0 ? 0 : elapsed / whole);
    }
  }

  void later_rounds() {
    const auto order = shuffled_rounds(
        affordable_processes(costs_, plan_.most_processes - 1, plan_.budget - progress_.elapsed()));
    Seconds left{};
    for (const std::size_t job : order) left += costs_[job];
    for (const std::size_t job : order) {
      const Seconds elapsed = progress_.elapsed();
      run(job, elapsed / (elapsed + left));
      left -= costs_[job];
    }
  }

  // Without the rows that an interrupt left untried.
  results::ResultFile finish() && {
    std::erase_if(accumulator_.file().benchmarks, [](const results::Benchmark& benchmark) {
      return benchmark.real_ns.empty() && benchmark.failures + benchmark.skips == 0;
    });
    return std::move(accumulator_.file());
  }

 private:
  // A program that hangs on every row would otherwise cost the time limit a hundred times over.
  static constexpr int hangs_tolerated = 2;

  // Returns what another process for this job would cost.
  Seconds run(std::size_t job, double done) {
    if (wanted_[job] == 0 || interrupting_signal() != 0) return {};
    const std::string& name = jobs_[job].name;
    int& hangs = hangs_in_a_row_[jobs_[job].program];
    if (hangs == hangs_tolerated) {
      if (costs_[job] == Seconds{})
        add(failed_benchmark(name, "not run: the program keeps hanging"));
      wanted_[job] = 0;
      return {};
    }
    progress_.show(done, escape_terminal(name));
    Measurement measurement = jobs_[job].measure(plan_.time_limit);
    if (measurement.was_interrupted()) return {};
    hangs = measurement.process.end == ProcessResult::End::timed_out ? hangs + 1 : 0;
    if (!measurement.results.benchmarks.front().usable()) wanted_[job] = 0;
    accumulator_.add(std::move(measurement.results));
    return measurement.process.elapsed * wanted_[job];
  }

  void add(results::Benchmark benchmark) {
    results::ResultFile file;
    file.benchmarks.push_back(std::move(benchmark));
    accumulator_.add(std::move(file));
  }

  const std::vector<Job>& jobs_;
  const SamplingPlan& plan_;
  results::Accumulator accumulator_;
  std::vector<int> wanted_;
  std::vector<Seconds> costs_;
  std::map<std::string, int> hangs_in_a_row_;
  Progress progress_;
};

}  // namespace

std::vector<int> affordable_processes(const std::vector<Seconds>& costs, int most, Seconds budget) {
  // Every possible process, by the time that its job would then have had in all.
  std::vector<std::pair<Seconds, std::size_t>> candidates;
  for (std::size_t job = 0; job < costs.size(); ++job) {
    for (int count = 1; count <= most; ++count) candidates.emplace_back(costs[job] * count, job);
  }
  std::ranges::sort(candidates);
  std::vector<int> processes(costs.size());
  for (const auto& candidate : candidates) {
    budget -= costs[candidate.second];
    if (budget < Seconds{}) break;
    ++processes[candidate.second];
  }
  return processes;
}

results::ResultFile sample(const std::vector<Job>& jobs, const SamplingPlan& plan) {
  Sampler sampler(jobs, plan);
  sampler.first_round();
  sampler.later_rounds();
  return std::move(sampler).finish();
}

}  // namespace tickbench::run
