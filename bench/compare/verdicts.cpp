#include "compare/verdicts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>

#include "results/row_name.hpp"

namespace tickbench::compare {
namespace {

using Unit = Metric::Unit;

constexpr Metric time_metric{"time", "time", Unit::nanoseconds, 0};
// The maximum is left out: it is one sample, and says more about the machine than the code.
constexpr std::array<Metric, 9> counter_metrics = {
    {{"p50_ns", "p50", Unit::nanoseconds, 20},
     {"p90_ns", "p90", Unit::nanoseconds, 20},
     {"p99_ns", "p99", Unit::nanoseconds, 20},
     {"p999_ns", "p99.9", Unit::nanoseconds, 20},
     {"bytes_per_op", "bytes", Unit::bytes, 1},
     {"kept_bytes", "kept", Unit::bytes, 1e6},
     {"max_bytes_used", "peak", Unit::bytes, 1},
     {"allocs_per_op", "allocations", Unit::count, 0.01},
     {"allocs_per_iter", "allocations", Unit::count, 0.01}}};

constexpr std::size_t fewest_controls = 10;
constexpr double significance = 0.05;
// Interleaved runs repeat whatever looks changed, so they can afford to ask for more.
constexpr double interleaved_significance = 0.01;

bool is_confirmed(const Change& change, Rule rule) {
  if (!change.p_value) return false;
  if (rule.interleaved) return *change.p_value < interleaved_significance;
  if (*change.p_value >= significance) return false;
  return !change.interval || change.interval->low > 1 + rule.threshold ||
         change.interval->high < 1 - rule.threshold;
}

Change judge(const Metric& metric, const Series& old_series, const Series& new_series, Rule rule) {
  const std::vector<double> before = per_process(old_series);
  const std::vector<double> after = per_process(new_series);
  Change change{&metric, results::median(before), results::median(after), before.size(),
                after.size()};
  if (change.before > 0 && change.after > 0 && std::isnormal(change.after / change.before)) {
    change.ratio = change.after / change.before;
  }
  if (change.has_enough_processes()) {
    change.p_value = results::u_test(before, after);
    change.interval = results::ratio_interval(before, after);
  }
  if (!change.exceeds(rule.threshold)) return change;
  // A time of zero means that the work was optimised away, which is no measurement.
  const bool is_measured = change.ratio || &metric != &time_metric;
  change.verdict = !is_measured || !is_confirmed(change, rule) ? Verdict::unconfirmed
                   : change.after > change.before              ? Verdict::slower
                                                               : Verdict::faster;
  return change;
}

// `same` sorts above `faster`, but says less.
Verdict overall(const std::vector<Change>& changes) {
  Verdict verdict = Verdict::same;
  for (const Change& change : changes) {
    if (change.verdict == Verdict::slower) return Verdict::slower;
    if (verdict == Verdict::same || change.is_unconfirmed_slowdown()) verdict = change.verdict;
  }
  return verdict;
}

Outcome judge(const Benchmark* before, const Benchmark* after, const Comparison& comparison) {
  const Benchmark& either = after ? *after : *before;
  Outcome outcome{either.name, either.run_name};
  const bool was_measured = before && before->usable();
  if (after && after->failed()) {
    outcome.verdict = Verdict::failed;
    outcome.is_new_failure = !before || !before->failed();
    outcome.note = (outcome.is_new_failure ? "newly " : "as before, ") + after->problem();
  } else if (!after || !after->usable()) {
    outcome.verdict = before ? Verdict::removed : Verdict::added;
    outcome.note = after ? after->problem() : "only in the old result";
  } else if (!was_measured) {
    outcome.verdict = Verdict::added;
    outcome.note = before ? "measured now; before, " + before->problem() : "only in the new result";
  } else {
    const auto times = [&](const Benchmark& side) {
      return comparison.per_operation ? time_per_operation(side) : side.real_ns;
    };
    outcome.changes.push_back(judge(time_metric, times(*before), times(*after), comparison.rule));
    for (const Metric& metric : counter_metrics) {
      if (!before->counter(metric.key) || !after->counter(metric.key)) continue;
      outcome.changes.push_back(judge(metric, before->counters.find(metric.key)->second,
                                      after->counters.find(metric.key)->second, comparison.rule));
    }
    outcome.verdict = overall(outcome.changes);
    if (!outcome.ratio()) outcome.note = "no ratio: a time of zero";
  }
  return outcome;
}

// A peer of the same version on both sides is the same code, so any change in it is the machine's.
bool is_control(const Outcome& outcome, const ResultFile& before, const ResultFile& after) {
  const std::string_view subject =
      results::RowName::split(outcome.name).value_or(results::RowName{}).subject;
  const std::string key = "version_" + std::string(subject.substr(0, subject.find('.')));
  return before.context.contains(key) && before.context_value(key) == after.context_value(key);
}

/// The factor that nine in ten of the controls moved by at most, for each metric with enough of
/// them.
std::map<const Metric*, double> measure_drift(const Comparison& comparison,
                                              const ResultFile& before, const ResultFile& after) {
  std::map<const Metric*, std::vector<double>> moves;
  for (const Outcome& outcome : comparison.outcomes) {
    if (!is_control(outcome, before, after)) continue;
    for (const Change& change : outcome.changes) {
      if (change.ratio) moves[change.metric].push_back(std::max(*change.ratio, 1 / *change.ratio));
    }
  }
  std::map<const Metric*, double> drift;
  for (auto& [metric, factors] : moves) {
    if (factors.size() < fewest_controls) continue;
    std::ranges::sort(factors);
    drift[metric] = factors[(factors.size() - 1) * 9 / 10];
  }
  return drift;
}

// Noise falls unevenly on the rows, so dividing the drift out would leave many false alarms.
void withhold_within_drift(Comparison& comparison, const std::map<const Metric*, double>& drift) {
  if (drift.contains(&time_metric)) comparison.drift = drift.at(&time_metric);
  for (Outcome& outcome : comparison.outcomes) {
    for (Change& change : outcome.changes) {
      if (change.verdict == Verdict::same || !change.interval) continue;
      const bool is_time = change.metric->unit == Unit::nanoseconds;
      const double factor = drift.contains(change.metric) ? drift.at(change.metric)
                            : is_time                     ? comparison.drift.value_or(1)
                                                          : 1;
      if (change.interval->low > factor || change.interval->high < 1 / factor) continue;
      change.verdict = Verdict::unconfirmed;
      outcome.verdict = overall(outcome.changes);
    }
  }
}

double severity(const Outcome& outcome) {
  double worst = 0;
  for (const Change& change : outcome.changes) {
    if (change.verdict == outcome.verdict) worst = std::max(worst, change.ratio.value_or(0));
    if (outcome.verdict == Verdict::same) break;
  }
  return worst;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 7> names = {"failed", "slower", "unconfirmed", "same",
                                                     "faster", "added",  "removed"};
  return names[static_cast<std::size_t>(verdict)];
}

bool Change::exceeds(double threshold) const {
  return std::abs(after - before) > std::max(threshold * std::abs(before), metric->resolution);
}

bool Change::has_enough_processes() const {
  return std::min(processes_before, processes_after) >= fewest_processes;
}

std::size_t Comparison::count(Verdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count(outcomes, verdict, &Outcome::verdict));
}

bool Comparison::regressed() const {
  return count(Verdict::slower) > 0 || std::ranges::any_of(outcomes, &Outcome::is_new_failure);
}

Comparison judge(const ResultFile& before, const ResultFile& after, Rule rule) {
  Comparison comparison;
  comparison.rule = rule;
  comparison.per_operation = is_suite(before) && is_suite(after);
  std::vector<Outcome>& outcomes = comparison.outcomes;

  std::unordered_map<std::string_view, const Benchmark*> unmatched;
  for (const Benchmark& benchmark : after.benchmarks) unmatched[benchmark.name] = &benchmark;
  for (const Benchmark& benchmark : before.benchmarks) {
    const auto match = unmatched.extract(benchmark.name);
    outcomes.push_back(judge(&benchmark, match ? match.mapped() : nullptr, comparison));
  }
  for (const Benchmark& benchmark : after.benchmarks) {
    if (!unmatched.contains(benchmark.name)) continue;
    outcomes.push_back(judge(nullptr, &benchmark, comparison));
  }
  if (!rule.interleaved)
    withhold_within_drift(comparison, measure_drift(comparison, before, after));
  std::ranges::stable_sort(outcomes, {}, [](const Outcome& outcome) {
    return std::pair(outcome.verdict, -severity(outcome));
  });

  double log_sum = 0;
  for (const Outcome& outcome : outcomes) {
    if (!outcome.ratio()) continue;
    log_sum += std::log(*outcome.ratio());
    ++comparison.mean_count;
  }
  if (comparison.mean_count > 0) {
    comparison.geometric_mean = std::exp(log_sum / static_cast<double>(comparison.mean_count));
  }
  return comparison;
}

}  // namespace tickbench::compare
