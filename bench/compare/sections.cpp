#include "compare/sections.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"

namespace tickbench::compare {
namespace {

using namespace report;

constexpr std::size_t rows_on_a_screen = 30;
constexpr double busy_excess = 1.05;

std::string format_value(double value, const Metric& metric) {
  if (metric.unit == Metric::Unit::count || metric.unit == Metric::Unit::score)
    return format_number(value);
  if (metric.unit == Metric::Unit::rate) return format_rate(value);
  return metric.unit == Metric::Unit::bytes ? format_bytes(value) : format_time(value);
}

// Why a change beyond the threshold still counts as none.
std::string why_same(const Change& change, double threshold) {
  const Metric& metric = change.metric;
  const double difference = std::abs(change.after - change.before);
  if (difference <= threshold * std::abs(change.before)) {
    return change.has_enough_processes() ? "" : " (few runs)";
  }
  if (difference <= metric.resolution) {
    return fmt::format(" (within {})", format_value(metric.resolution, metric));
  }
  return change.exceeds(metric.least_threshold)
             ? " (only the iterations differ)"
             : fmt::format(" (within {:g}%)", metric.least_threshold * 100);
}

Cell verdict_cell(const Change& change, double threshold) {
  const bool is_time =
      change.metric.unit == Metric::Unit::nanoseconds || change.metric.unit == Metric::Unit::rate;
  const char* amount = change.after > change.before ? "more" : "less";
  switch (change.verdict) {
    case Verdict::slower:
      return {is_time ? "slower" : amount, Tone::bad};
    case Verdict::faster:
      return {is_time ? "faster" : amount, Tone::good};
    case Verdict::unconfirmed:
      return {"unconfirmed", Tone::warning};
    default:
      return {"same" + why_same(change, threshold), Tone::muted};
  }
}

Section conclusion(const Comparison& comparison, const std::array<ResultFile, 2>& sides) {
  Section section("conclusion", fmt::format("From {} to {}", sides[0].title(), sides[1].title()));
  std::string counts;
  for (const Verdict verdict : {Verdict::failed, Verdict::slower, Verdict::unconfirmed,
                                Verdict::faster, Verdict::same, Verdict::added, Verdict::removed}) {
    if (const std::size_t count = comparison.count(verdict)) {
      counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", count, name_of(verdict));
    }
  }
  if (comparison.regressed()) {
    section.notes.emplace_back(fmt::format("Regression: {}.", counts), Tone::bad);
  } else if (!comparison.has_verdict()) {
    section.notes.emplace_back(fmt::format("No verdict: {}.", counts), Tone::bad);
  } else {
    const bool is_open = comparison.count(Verdict::same) + comparison.count(Verdict::faster) +
                             comparison.count(Verdict::added) <
                         comparison.outcomes.size();
    section.notes.emplace_back(fmt::format("No confirmed regression: {}.", counts),
                               is_open ? Tone::warning : Tone::good);
  }
  const results::MetricChoice choice = comparison.rule.only.value_or(results::MetricChoice{});
  if (comparison.geometric_mean) {
    section.notes.emplace_back(
        fmt::format("Geometric mean of the change in {}: {} over {}.", choice.title(),
                    format_change(comparison.geometric_mean),
                    format_amount(comparison.mean_count, "common benchmark")));
  } else if (!comparison.has_verdict()) {
    section.notes.emplace_back(fmt::format(
        "No benchmark has a {} on both sides, so nothing was compared.", choice.title()));
  }
  if (choice.is_counter()) {
    const bool is_more = metric_for(choice).more_is_better();
    section.notes.emplace_back(
        fmt::format("{} is taken as better; --metric {}:{} turns that round.",
                    is_more ? "Higher" : "Lower", choice.key, is_more ? "lower" : "higher"),
        Tone::muted);
  }
  if (comparison.drift > 1 + comparison.rule.threshold) {
    section.notes.emplace_back(
        fmt::format("Unchanged peers moved by up to {:.0f}% between these runs (nine in ten of "
                    "them), so only a larger change can be confirmed.",
                    (*comparison.drift - 1) * 100),
        Tone::warning);
  }
  for (std::string& difference : context_differences(sides[0], sides[1])) {
    section.notes.emplace_back(std::move(difference), Tone::warning);
  }
  for (const ResultFile& side : sides) {
    for (const std::string& warning : side.warnings) {
      section.notes.emplace_back(side.name + ": " + warning, Tone::warning);
    }
  }
  return section;
}

Section changes(const Comparison& comparison) {
  const results::MetricChoice choice = comparison.rule.only.value_or(results::MetricChoice{});
  Section section("changes",
                  choice.is_counter()
                      ? fmt::format("Changes in {}, worst first", choice.key)
                      : fmt::format("Changes, worst first; {} is per {}", choice.title(),
                                    comparison.per_operation ? "operation" : "iteration"),
                  "lrrrrl", {"name", "old", "new", "change", "95% interval", "verdict"});
  bool lacks_ratio = false;
  for (const Outcome& outcome : comparison.outcomes) {
    for (const Change& change : outcome.changes) {
      if (!is_shown(outcome, change)) continue;
      lacks_ratio = lacks_ratio || !change.ratio;
      const auto& interval = change.interval;
      section.rows.push_back(
          {change_title(outcome, change), format_value(change.before, change.metric),
           format_value(change.after, change.metric),
           change.ratio ? format_change(change.ratio) : "no ratio",
           interval ? format_change(interval->low) + " to " + format_change(interval->high) : "",
           verdict_cell(change, comparison.rule.threshold)});
    }
  }
  // A benchmark's other figures must not come between the ones that moved.
  std::stable_partition(section.rows.begin(), section.rows.end(),
                        [](const Row& row) { return row.back().tone != Tone::muted; });
  section.notes.emplace_back(
      fmt::format("A change within {:g}% counts as the same.{}", comparison.rule.threshold * 100,
                  lacks_ratio ? " A value of zero or less has no ratio and enters no mean." : ""),
      Tone::muted);
  if (!comparison.unjudged_counters.empty()) {
    section.notes.emplace_back(
        fmt::format("Counters that are not judged, as it is not known which way is better: {}. "
                    "--metric judges by one.",
                    fmt::join(comparison.unjudged_counters, ", ")),
        Tone::muted);
  }
  return section;
}

Section left_out(const Comparison& comparison, bool failed) {
  Section section(failed ? "failed" : "problems", failed ? "Failed" : "Not compared", "l",
                  {"name", "verdict", "why"});
  for (const Outcome& outcome : comparison.outcomes) {
    if (!outcome.changes.empty() || (outcome.verdict == Verdict::failed) != failed) continue;
    const Tone tone = outcome.is_new_failure ? Tone::bad : Tone::plain;
    section.rows.push_back(
        {outcome.name, {std::string(name_of(outcome.verdict)), tone}, outcome.note});
  }
  return section;
}

Section next_step(const Comparison& comparison, const std::string& command) {
  Section section("next", "To settle what is unconfirmed");
  if (comparison.count(Verdict::unconfirmed) == 0) return section;
  std::size_t fewest = fewest_processes;
  for (const Outcome& outcome : comparison.outcomes) {
    if (outcome.verdict != Verdict::unconfirmed) continue;
    const Change& time = outcome.changes.front();
    fewest = std::min({fewest, time.processes_before, time.processes_after});
  }
  const std::string cause =
      comparison.rule.interleaved ? "The noise is as large as the change."
      : fewest < fewest_processes
          ? fmt::format(
                "More runs are needed: a verdict takes {} processes a side, and here a side "
                "has only {}. Repetitions in one process share its luck.",
                fewest_processes, fewest)
          : "Noise, or drift between the two runs, could explain it.";
  const char* remedy =
      comparison.rule.interleaved ? " Run more processes, on an idle machine:"
      : command.empty() ? " Give compare the programs in place of their results, and it runs them "
                          "in turns. They are not to be found from these results."
                        : " This runs the two in turns:";
  section.notes.emplace_back(cause + remedy);
  if (!command.empty()) section.commands.push_back(command);
  return section;
}

Section busy_warning(const std::array<ResultFile, 2>& sides) {
  Section section("next", "");
  for (const ResultFile& side : sides) {
    const auto waited = std::ranges::count_if(side.benchmarks, [](const Benchmark& benchmark) {
      const double cpu = median(benchmark.cpu_ns).value_or(0);
      return cpu > 0 && median(benchmark.real_ns) > cpu * busy_excess;
    });
    if (2 * waited <= std::ssize(side.benchmarks)) continue;
    section.notes.emplace_back(
        fmt::format("In {}, most real times are over 5% above their CPU times. Unless those "
                    "benchmarks wait, the machine was busy.",
                    side.name),
        Tone::warning);
  }
  return section;
}

}  // namespace

bool is_shown(const Outcome& outcome, const Change& change) {
  const Metric::Unit unit = change.metric.unit;
  const bool is_minor = unit == Metric::Unit::count || unit == Metric::Unit::rate ||
                        change.metric.key == mean_metric().key;
  return change.verdict != Verdict::same || !is_minor || &change == &outcome.changes.front();
}

std::string change_title(const Outcome& outcome, const Change& change) {
  if (&change == &outcome.changes.front()) return outcome.name;
  return fmt::format("{} ({})", outcome.name, change.metric.title);
}

Document comparison_document(const Comparison& comparison, const std::array<ResultFile, 2>& sides,
                             const std::string& settling_command) {
  Document document;
  document.add(conclusion(comparison, sides));
  document.add(left_out(comparison, true));
  document.add(changes(comparison));
  document.add(left_out(comparison, false));
  document.add(next_step(comparison, settling_command));
  document.add(busy_warning(sides));
  if (comparison.outcomes.size() > rows_on_a_screen) {
    Section recap("recap", "");
    recap.notes.push_back(document.sections().front().notes.front());
    document.add(std::move(recap));
  }
  return document;
}

}  // namespace tickbench::compare
