#include "compare/verdicts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>

#include "results/row_name.hpp"
#include "run/native_jobs.hpp"

namespace tickbench::compare {
namespace {

using Unit = Metric::Unit;

constexpr double most_memory_iterations = 16;
constexpr std::size_t fewest_controls = 10;
constexpr double significance = 0.05;
// Interleaved runs repeat whatever looks changed, so they can afford to ask for more.
constexpr double interleaved_significance = 0.01;

bool is_confirmed(const Change& change, double threshold, bool interleaved) {
  if (!change.p_value) return false;
  // Where readings fall into two clusters, the medians can move against the bulk of them.
  if (change.interval && change.ratio &&
      (*change.ratio > 1 ? change.interval->high < 1 : change.interval->low > 1)) {
    return false;
  }
  if (interleaved) return *change.p_value < interleaved_significance;
  if (*change.p_value >= significance) return false;
  return !change.interval || change.interval->low > 1 + threshold ||
         change.interval->high < 1 - threshold;
}

Change judge(const Metric& metric, const Series& old_series, const Series& new_series,
             const Rule& rule) {
  const std::vector<double> before = per_process(old_series);
  const std::vector<double> after = per_process(new_series);
  Change change{metric, results::median(before), results::median(after), before.size(),
                after.size()};
  if (change.before > 0 && change.after > 0 && std::isnormal(change.after / change.before)) {
    change.ratio = change.after / change.before;
  }
  if (change.has_enough_processes()) {
    change.p_value = results::u_test(before, after);
    change.interval = results::ratio_interval(before, after);
  }
  const double threshold = std::max(rule.threshold, metric.least_threshold);
  if (!change.exceeds(threshold)) return change;
  // A time of zero means that the work was optimised away, which is no measurement.
  const bool is_measured = change.ratio || metric.key != time_metric().key;
  change.verdict = !is_measured || !is_confirmed(change, threshold, rule.interleaved)
                       ? Verdict::unconfirmed
                   : change.is_worse() ? Verdict::slower
                                       : Verdict::faster;
  return change;
}

// Scales a memory figure by the iterations behind it, to its other form: a total, or a share.
Series in_other_form(const Metric& metric, const Benchmark& benchmark, double usual_iterations) {
  const double iterations = median(benchmark.iterations).value_or(usual_iterations);
  const double factor = std::clamp(iterations, 1.0, most_memory_iterations) /
                        std::clamp(usual_iterations, 1.0, most_memory_iterations);
  Series series = benchmark.counters.at(metric.key);
  for (Reading& reading : series) {
    reading.value *= metric.set_up == Metric::SetUp::in_the_total ? 1 / factor : factor;
  }
  return series;
}

// If the sides ran unequal numbers of iterations, the same set-up moves the figure per iteration,
// and the same loop moves the total. Only a change in both is a change in the code.
Change judge_counter(const Metric& metric, const Benchmark& before, const Benchmark& after,
                     const Rule& rule) {
  Change change =
      judge(metric, before.counters.at(metric.key), after.counters.at(metric.key), rule);
  const auto iterations = median(before.iterations);
  if (metric.set_up == Metric::SetUp::excluded || !iterations) return change;
  const Change other = judge(metric, in_other_form(metric, before, *iterations),
                             in_other_form(metric, after, *iterations), rule);
  const bool agree = other.is_worse() == change.is_worse();
  if (std::abs(other.after - other.before) < std::abs(change.after - change.before)) change = other;
  if (!agree) change.verdict = Verdict::same;
  return change;
}

// From long runs, or else from a file's repetitions. Empty if it would only repeat the time.
Series means_of(const Benchmark& benchmark, const Series& times, const Rule& rule) {
  if (rule.interleaved) {
    const auto found = benchmark.counters.find(mean_metric().key);
    return found == benchmark.counters.end() ? Series{} : found->second;
  }
  Series means = process_means(times);
  return means.size() < times.size() ? means : Series{};
}

std::vector<Change> chosen_change(const results::MetricChoice& choice, const Benchmark& before,
                                  const Benchmark& after, const Comparison& comparison) {
  const Series old_series = choice.readings(before, comparison.per_operation);
  const Series new_series = choice.readings(after, comparison.per_operation);
  if (old_series.empty() || new_series.empty()) return {};
  const Metric metric = metric_for(choice);
  return {choice.is_counter() ? judge_counter(metric, before, after, comparison.rule)
                              : judge(metric, old_series, new_series, comparison.rule)};
}

std::vector<Change> changes_in(const Benchmark& before, const Benchmark& after,
                               Comparison& comparison) {
  const Rule& rule = comparison.rule;
  const Series old_times = comparison.per_operation ? time_per_operation(before) : before.real_ns;
  const Series new_times = comparison.per_operation ? time_per_operation(after) : after.real_ns;
  std::vector changes = {judge(time_metric(), old_times, new_times, rule)};

  const Series old_means = means_of(before, old_times, rule);
  const Series new_means = means_of(after, new_times, rule);
  if (!old_means.empty() && !new_means.empty()) {
    const Change mean = judge(mean_metric(), old_means, new_means, rule);
    const Change& time = changes.front();
    const bool follows_the_time =
        time.verdict != Verdict::same && time.ratio && mean.ratio &&
        std::abs(*mean.ratio / *time.ratio - 1) <= mean.metric.least_threshold;
    if (!follows_the_time) changes.push_back(mean);
  }
  for (const auto& [key, series] : before.counters) {
    if (series.empty() || !after.counter(key) || key == mean_metric().key) continue;
    if (const auto metric = metric_for(key)) {
      changes.push_back(judge_counter(*metric, before, after, rule));
    } else if (!comparison.per_operation) {
      comparison.unjudged_counters.insert(key);
    }
  }
  return changes;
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

Outcome judge(const Benchmark* before, const Benchmark* after, Comparison& comparison) {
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
  } else if (const auto& only = comparison.rule.only) {
    outcome.changes = chosen_change(*only, *before, *after, comparison);
    outcome.verdict = overall(outcome.changes);
    if (!outcome.changes.empty()) return outcome;
    const bool is_new = !only->readings(*after, false).empty();
    outcome.verdict = is_new ? Verdict::added : Verdict::removed;
    outcome.note = "no " + only->title() + (is_new ? " in the old result" : " in the new result");
  } else {
    outcome.changes = changes_in(*before, *after, comparison);
    outcome.verdict = overall(outcome.changes);
    if (!outcome.ratio()) outcome.note = "no ratio: a time of zero";
  }
  return outcome;
}

// One of our peers, of the same version and built alike on both sides, is the same code, so any
// change in it is the machine's. A user's subject may change under an unchanged version.
bool is_control(const Outcome& outcome, const ResultFile& before, const ResultFile& after) {
  const auto name = results::RowName::split(outcome.name);
  if (!name || !run::is_bundled_peer(name->provider())) return false;
  const auto is_unchanged = [&](const std::string& key) {
    return before.context_value(key) == after.context_value(key);
  };
  return before.context.contains(name->version_key()) && is_unchanged(name->version_key()) &&
         is_unchanged("compiler") && is_unchanged("flags");
}

/// The factor that nine in ten of the controls moved by at most, for each metric with enough of
/// them.
std::map<std::string, double> measure_drift(const Comparison& comparison, const ResultFile& before,
                                            const ResultFile& after) {
  std::map<std::string, std::vector<double>> moves;
  for (const Outcome& outcome : comparison.outcomes) {
    if (!is_control(outcome, before, after)) continue;
    for (const Change& change : outcome.changes) {
      if (change.ratio)
        moves[change.metric.key].push_back(std::max(*change.ratio, 1 / *change.ratio));
    }
  }
  std::map<std::string, double> drift;
  for (auto& [metric, factors] : moves) {
    if (factors.size() < fewest_controls) continue;
    std::ranges::sort(factors);
    drift[metric] = factors[(factors.size() - 1) * 9 / 10];
  }
  return drift;
}

// Noise falls unevenly on the rows, so dividing the drift out would leave many false alarms.
void withhold_within_drift(Comparison& comparison, const std::map<std::string, double>& drift) {
  if (drift.contains(time_metric().key)) comparison.drift = drift.at(time_metric().key);
  for (Outcome& outcome : comparison.outcomes) {
    for (Change& change : outcome.changes) {
      if (change.verdict == Verdict::same || !change.interval) continue;
      const bool is_time =
          change.metric.unit == Unit::nanoseconds || change.metric.unit == Unit::rate;
      const double factor = drift.contains(change.metric.key) ? drift.at(change.metric.key)
                            : is_time                         ? comparison.drift.value_or(1)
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
    if (change.verdict == outcome.verdict) worst = std::max(worst, change.cost_ratio().value_or(0));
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

Rule rule_for(double threshold_percent, const std::string& metric, bool interleaved) {
  Rule rule{threshold_percent / 100, interleaved};
  if (!metric.empty()) rule.only = results::MetricChoice::parse(metric);
  return rule;
}

bool Change::exceeds(double threshold) const {
  return std::abs(after - before) > std::max(threshold * std::abs(before), metric.resolution);
}

std::optional<double> Change::cost_ratio() const {
  return ratio && metric.more_is_better() ? 1 / *ratio : ratio;
}

bool Change::has_enough_processes() const {
  return std::min(processes_before, processes_after) >= fewest_processes;
}

std::size_t Comparison::count(Verdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count(outcomes, verdict, &Outcome::verdict));
}

bool Comparison::has_verdict() const {
  // A count of zero has no ratio, but is a measurement.
  const auto is_judged = [](const Outcome& outcome) { return !outcome.changes.empty(); };
  return mean_count > 0 ||
         (rule.only && rule.only->is_counter() && std::ranges::any_of(outcomes, is_judged));
}

bool Comparison::regressed() const {
  return count(Verdict::slower) > 0 || std::ranges::any_of(outcomes, &Outcome::is_new_failure);
}

Comparison judge(const ResultFile& before, const ResultFile& after, const Rule& rule) {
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
