#include "compare/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "compare/contender.hpp"
#include "compare/exports.hpp"
#include "compare/sections.hpp"
#include "compare/self_check.hpp"
#include "compare/settling.hpp"
#include "compare/subjects.hpp"
#include "report/output.hpp"
#include "results/reader.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/progress.hpp"

namespace tickbench::compare {
namespace {

using namespace report;
using results::read_results;

// CLI::Range lets NaN through.
void check_range(std::string_view flag, double value, double lowest, double highest) {
  if (value >= lowest && value <= highest) return;
  throw std::runtime_error(fmt::format("{} must be from {:g} to {:g}", flag, lowest, highest));
}

bool has_unconfirmed_slowdown(const Comparison& comparison) {
  return std::ranges::any_of(comparison.outcomes, [](const Outcome& outcome) {
    return std::ranges::any_of(outcome.changes, &Change::is_unconfirmed_slowdown);
  });
}

int conclude(std::array<ResultFile, 2>& sides, const Rule& rule, const CompareOptions& options,
             const std::string& format) {
  apply_labels(sides, options.labels);
  if (rule.only && interrupting_signal() == 0) rule.only->require_in(sides);
  const Comparison comparison = judge(sides[0], sides[1], rule);
  const auto document = [&] {
    return comparison_document(comparison, sides, settling_command(comparison, sides, options));
  };
  write_file(options.output.path, format == "json"   ? comparison_json(comparison, sides)
                                  : format == "csv"  ? comparison_csv(comparison)
                                  : format == "html" ? comparison_page(comparison, document())
                                                     : render(document(), format, options.output));
  const bool fails = options.fail_on_unconfirmed && has_unconfirmed_slowdown(comparison);
  if (comparison.regressed() || fails) return 1;
  if (comparison.has_verdict() || interrupting_signal() != 0) return 0;
  throw std::runtime_error(fmt::format("nothing was compared: no benchmark has a {} on both sides",
                                       rule.only ? rule.only->title() : "time"));
}

int compare_files(const CompareOptions& options, const std::string& format) {
  if (!options.arguments.empty() || !options.own_executables.empty()) {
    throw std::runtime_error("--with, and arguments after --, are for executables, not for files");
  }
  const Rule rule = rule_for(options.threshold_percent, options.metric, false);
  if (!options.subjects.empty()) {
    std::array sides = sides_of_subjects(read_results(options.before), options);
    return conclude(sides, rule, options, format);
  }
  std::array sides = {read_results(options.before), read_results(options.after)};
  apply_filter(sides, options.filter);
  return conclude(sides, rule, options, format);
}

int compare_executables(const CompareOptions& options, const std::string& format) {
  const InterruptGuard interrupts;
  const Rule rule = rule_for(options.threshold_percent, options.metric, true);
  const auto contenders = open_contenders(options);
  InterleavedRun run = [&] {
    Progress progress;
    return interleave(contenders, options.processes, rule,
                      [&](double done, std::string_view step) { progress.show(done, step); });
  }();
  if (!run.finished) {
    run.sides[1].warnings.emplace_back(
        "interrupted; changes were not repeated, so treat them as hints");
  }
  const int status = conclude(run.sides, rule, options, format);
  return run.finished ? status : interrupted_status();
}

void check_subjects(const CompareOptions& options) {
  if (options.before.empty() || !options.after.empty()) {
    throw std::runtime_error("--subjects takes one result file or executable");
  }
  if (options.subjects[0] == options.subjects[1] || std::ranges::count(options.subjects, "") > 0) {
    throw std::runtime_error("--subjects needs two different names");
  }
}

}  // namespace

Steps confirmed_steps(const ResultFile& before, const ResultFile& after,
                      const results::MetricChoice& metric) {
  Steps steps;
  for (const Outcome& outcome : judge(before, after, {.only = metric}).outcomes) {
    if (outcome.verdict == Verdict::slower) steps.worse.insert(outcome.name);
    if (outcome.verdict == Verdict::faster) steps.better.insert(outcome.name);
  }
  return steps;
}

int compare_command(CompareOptions options) {
  check_range("--threshold", options.threshold_percent, 0, 1000);
  check_range("--min-time", options.sampling.min_time_seconds, 1e-6, 3600);
  check_range("--long-run", options.sampling.long_run_seconds, 0, 3600);
  check_range("--timeout", options.sampling.time_limit_seconds, 0.01, 86400);
  if (options.labels.size() > 2) throw std::runtime_error("--label names two sides at most");
  std::vector<std::string> inputs = options.own_executables;
  inputs.insert(inputs.end(), {options.before, options.after});
  const std::string format = prepare_output(options.output, inputs);
  if (format == "svg")
    throw std::runtime_error("compare draws no svg; its chart is in the html format");
  if (options.self_check) return self_check(options, format);
  if (!options.subjects.empty()) {
    check_subjects(options);
    options.after = options.before;
  }
  if (options.after.empty()) {
    throw std::runtime_error("compare needs OLD and NEW: two executables, or two result files");
  }
  const bool old_runs = is_program(options.before);
  if (old_runs == is_program(options.after)) {
    return old_runs ? compare_executables(options, format) : compare_files(options, format);
  }
  const auto [program, other] =
      old_runs ? std::tie(options.before, options.after) : std::tie(options.after, options.before);
  read_results(other);  // A missing file is the likelier mistake, and this names it.
  throw std::runtime_error(fmt::format(
      "{} is an executable and {} is a result file; give two of one kind", program, other));
}

}  // namespace tickbench::compare
