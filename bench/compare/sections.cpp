#include "compare/sections.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"
#include "run/executable.hpp"
#include "support/escape.hpp"

namespace tickbench::compare {
namespace {

using namespace report;

constexpr std::size_t most_names_in_command = 20;
constexpr std::size_t rows_on_a_screen = 30;
constexpr double busy_excess = 1.05;

std::string format_value(double value, const Metric& metric) {
  if (metric.unit == Metric::Unit::count) return format_number(value);
  if (metric.unit == Metric::Unit::rate) return format_rate(value);
  return metric.unit == Metric::Unit::bytes ? format_bytes(value) : format_time(value);
}

Cell verdict_cell(const Change& change) {
  const bool is_time =
      change.metric.unit == Metric::Unit::nanoseconds || change.metric.unit == Metric::Unit::rate;
  switch (change.verdict) {
    case Verdict::slower:
      return {is_time ? "slower" : "more", Tone::bad};
    case Verdict::faster:
      return {is_time ? "faster" : "less", Tone::good};
    case Verdict::unconfirmed:
      return {"unconfirmed", Tone::warning};
    default:
      return {change.has_enough_processes() ? "same" : "same (few runs)", Tone::muted};
  }
}

Section conclusion(const Comparison& comparison, const std::array<ResultFile, 2>& sides) {
  Section section("conclusion", fmt::format("From {} to {}", sides[0].name, sides[1].name));
  std::string counts;
  for (const Verdict verdict : {Verdict::failed, Verdict::slower, Verdict::unconfirmed,
                                Verdict::faster, Verdict::same, Verdict::added, Verdict::removed}) {
    if (const std::size_t count = comparison.count(verdict)) {
      counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", count, name_of(verdict));
    }
  }
  if (comparison.regressed()) {
    section.notes.emplace_back(fmt::format("Regression: {}.", counts), Tone::bad);
  } else if (comparison.mean_count == 0) {
    section.notes.emplace_back(fmt::format("No verdict: {}.", counts), Tone::bad);
  } else {
    const bool is_open = comparison.count(Verdict::same) + comparison.count(Verdict::faster) +
                             comparison.count(Verdict::added) <
                         comparison.outcomes.size();
    section.notes.emplace_back(fmt::format("No confirmed regression: {}.", counts),
                               is_open ? Tone::warning : Tone::good);
  }
  section.notes.emplace_back(
      comparison.geometric_mean
          ? fmt::format("Geometric mean of the change in time: {} over {}.",
                        format_change(comparison.geometric_mean),
                        format_amount(comparison.mean_count, "common benchmark"))
          : "No benchmark has a time on both sides, so nothing was compared.");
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
  Section section("changes",
                  fmt::format("Changes, worst first; time is per {}",
                              comparison.per_operation ? "operation" : "iteration"),
                  "lrrrrl", {"name", "old", "new", "change", "95% interval", "verdict"});
  bool lacks_ratio = false;
  for (const Outcome& outcome : comparison.outcomes) {
    for (const Change& change : outcome.changes) {
      if (!is_shown(change)) continue;
      lacks_ratio = lacks_ratio || !change.ratio;
      const auto& interval = change.interval;
      section.rows.push_back(
          {change_title(outcome, change), format_value(change.before, change.metric),
           format_value(change.after, change.metric),
           change.ratio ? format_change(change.ratio) : "no ratio",
           interval ? format_change(interval->low) + " to " + format_change(interval->high) : "",
           verdict_cell(change)});
    }
  }
  section.notes.emplace_back(
      fmt::format("A change within {:g}% counts as the same.{}", comparison.rule.threshold * 100,
                  lacks_ratio ? " A value of zero or less has no ratio and enters no mean." : ""),
      Tone::muted);
  if (!comparison.unjudged_counters.empty()) {
    section.notes.emplace_back(
        fmt::format("Counters that are not judged, as it is not known which way is better: {}.",
                    fmt::join(comparison.unjudged_counters, ", ")),
        Tone::muted);
  }
  return section;
}

Section left_out(const Comparison& comparison, bool failed) {
  Section section("problems", failed ? "Failed" : "Not compared", "l", {"name", "verdict", "why"});
  for (const Outcome& outcome : comparison.outcomes) {
    if (!outcome.changes.empty() || (outcome.verdict == Verdict::failed) != failed) continue;
    const Tone tone = outcome.is_new_failure ? Tone::bad : Tone::plain;
    section.rows.push_back(
        {outcome.name, {std::string(name_of(outcome.verdict)), tone}, outcome.note});
  }
  return section;
}

std::string executables_of(const std::array<ResultFile, 2>& sides, Rule rule) {
  const auto quoted = [](const std::string& a, const std::string& b) {
    return escape_shell(a) + " " + escape_shell(b);
  };
  if (rule.interleaved) return quoted(sides[0].name, sides[1].name);
  if (is_suite(sides[0])) return "OLD_BUILD/tickbench NEW_BUILD/tickbench";
  const std::string before = sides[0].context_value("executable");
  const std::string after = sides[1].context_value("executable");
  const bool are_known = !before.empty() && !after.empty() && before != after;
  return are_known ? quoted(before, after) : "OLD_EXECUTABLE NEW_EXECUTABLE";
}

Section next_step(const Comparison& comparison, const std::array<ResultFile, 2>& sides) {
  Section section("next", "To settle what is unconfirmed");
  std::vector<std::string> names;
  std::size_t fewest = fewest_processes;
  for (const Outcome& outcome : comparison.outcomes) {
    if (outcome.verdict != Verdict::unconfirmed) continue;
    names.push_back(outcome.run_name);
    const Change& time = outcome.changes.front();
    fewest = std::min({fewest, time.processes_before, time.processes_after});
  }
  if (names.empty()) return section;

  const Rule rule = comparison.rule;
  section.notes.emplace_back(
      rule.interleaved
          ? "The noise is as large as the change. Run more processes, on an idle machine:"
      : fewest < fewest_processes
          ? fmt::format(
                "More runs are needed: a verdict takes {} processes a side, and here a side "
                "has only {}. Repetitions in one process share its luck. Give compare the "
                "two executables:",
                fewest_processes, fewest)
          : "Noise, or drift between the two runs, could explain it. Give compare the two "
            "executables, which it runs in turns:");
  std::string command = "tickbench compare " + executables_of(sides, rule);
  if (rule.interleaved) command += " --processes 40";
  if (rule.threshold != Rule{}.threshold) {
    command += fmt::format(" --threshold {:g}", rule.threshold * 100);
  }
  if (names.size() <= most_names_in_command) {
    command += " --filter " + escape_shell(run::exact_filter(names));
  }
  section.commands.push_back(command);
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

bool is_shown(const Change& change) {
  const Metric::Unit unit = change.metric.unit;
  const bool is_minor = unit == Metric::Unit::count || unit == Metric::Unit::rate ||
                        change.metric.key == mean_metric().key;
  return change.verdict != Verdict::same || !is_minor;
}

std::string change_title(const Outcome& outcome, const Change& change) {
  if (&change == &outcome.changes.front()) return outcome.name;
  return fmt::format("{} ({})", outcome.name, change.metric.title);
}

Document comparison_document(const Comparison& comparison, const std::array<ResultFile, 2>& sides) {
  Document document;
  document.add(conclusion(comparison, sides));
  document.add(left_out(comparison, true));
  document.add(changes(comparison));
  document.add(left_out(comparison, false));
  document.add(next_step(comparison, sides));
  document.add(busy_warning(sides));
  if (comparison.outcomes.size() > rows_on_a_screen) {
    Section recap("recap", "");
    recap.notes.push_back(document.sections().front().notes.front());
    document.add(std::move(recap));
  }
  return document;
}

}  // namespace tickbench::compare
