#include "run/sampler.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "run/rounds.hpp"
#include "support/escape.hpp"
#include "support/interrupt.hpp"
#include "support/progress.hpp"

namespace tickbench::run {
namespace {

class Sampler {
 public:
  Sampler(const std::vector<Job>& jobs, const SamplingPlan& plan, Samples& samples)
      : jobs_(jobs), plan_(plan), samples_(samples), costs_(jobs.size()) {
    for (const Job& job : jobs) wanted_.push_back(job.skip_reason.empty() ? 1 : 0);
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

 private:
  // A program that hangs on every row would otherwise cost the time limit a hundred times over.
  static constexpr int hangs_tolerated = 2;

  // Returns what another process for this job would cost.
  Seconds run(std::size_t job, double done) {
    if (wanted_[job] == 0 || interrupting_signal() != 0) return {};
    Command command = jobs_[job].command;
    int& hangs = hangs_in_a_row_[command.arguments.front()];
    if (hangs == hangs_tolerated) {
      if (costs_[job] == Seconds{}) samples_.add_failure(job, "not run: the program keeps hanging");
      wanted_[job] = 0;
      return {};
    }
    progress_.show(done, escape_terminal(jobs_[job].name));
    command.time_limit = plan_.time_limit;
    const ProcessResult process = run_process(command);
    if (process.end == ProcessResult::End::interrupted) return {};
    hangs = process.end == ProcessResult::End::timed_out ? hangs + 1 : 0;
    if (!samples_.add(job, process)) wanted_[job] = 0;
    return process.elapsed * wanted_[job];
  }

  const std::vector<Job>& jobs_;
  const SamplingPlan& plan_;
  Samples& samples_;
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

void sample(const std::vector<Job>& jobs, const SamplingPlan& plan, Samples& samples) {
  Sampler sampler(jobs, plan, samples);
  sampler.first_round();
  sampler.later_rounds();
}

}  // namespace tickbench::run
