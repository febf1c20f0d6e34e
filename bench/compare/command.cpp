#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <stdexcept>

#include "compare/command.hpp"
#include "compare/contender.hpp"
#include "compare/exports.hpp"
#include "compare/sections.hpp"
#include "report/output.hpp"
#include "report/render/figures.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/name_filter.hpp"
#include "support/progress.hpp"

namespace tickbench::compare {
namespace {

using namespace report;
using results::read_results;

constexpr const char* self_check_filter =
    "^(next_tick_burst|next_tick_chain|then_chain|await|immediate_burst|timer_cancel)"
    "/tick\\.node\\.ring/1000$";

// CLI::Range lets NaN through.
void check_range(std::string_view flag, double value, double lowest, double highest) {
  if (value >= lowest && value <= highest) return;
  throw std::runtime_error(fmt::format("{} must be from {:g} to {:g}", flag, lowest, highest));
}

std::array<Contender, 2> open_both(const CompareOptions& options) {
  const auto matches = name_filter(options.filter);
  const auto open = [&](const std::string& path) {
    Contender contender = open_executable(path, options.sampling);
    std::erase_if(contender.benchmarks, std::not_fn(matches));
    return contender;
  };
  std::array both = {open(options.before), open(options.after)};
  if (both[0].benchmarks.empty() && both[1].benchmarks.empty())
    throw_nothing_matches(options.filter);
  return both;
}

bool has_unconfirmed_slowdown(const Comparison& comparison) {
  return std::ranges::any_of(comparison.outcomes, [](const Outcome& outcome) {
    return std::ranges::any_of(outcome.changes, &Change::is_unconfirmed_slowdown);
  });
}

int conclude(const std::array<ResultFile, 2>& sides, Rule rule, const CompareOptions& options,
             const std::string& format) {
  const Comparison comparison = judge(sides[0], sides[1], rule);
  const auto document = [&] { return comparison_document(comparison, sides); };
  write_file(options.output.path, format == "json"   ? comparison_json(comparison, sides)
                                  : format == "csv"  ? comparison_csv(comparison)
                                  : format == "html" ? comparison_page(comparison, document())
                                                     : render(document(), format, options.output));
  const bool fails = options.fail_on_unconfirmed && has_unconfirmed_slowdown(comparison);
  return comparison.regressed() || fails ? 1 : 0;
}

int compare_files(const CompareOptions& options, const std::string& format) {
  std::array sides = {read_results(options.before), read_results(options.after)};
  apply_filter(sides, options.filter);
  return conclude(sides, {.threshold = options.threshold_percent / 100}, options, format);
}

int compare_executables(const CompareOptions& options, const std::string& format) {
  const InterruptGuard interrupts;
  const Rule rule{.threshold = options.threshold_percent / 100, .interleaved = true};
  const auto contenders = open_both(options);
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

struct SelfCheck {
  std::size_t verdicts = 0, false_alarms = 0, unconfirmed = 0;
};

std::string describe(const SelfCheck& check, const std::string& format,
                     const CompareOptions& options) {
  const double rate = static_cast<double>(check.false_alarms) / static_cast<double>(check.verdicts);
  if (format == "json") {
    return fmt::format(R"({{"verdicts": {}, "false_alarms": {}, "unconfirmed": {}, "rate": {}}})"
                       "\n",
                       check.verdicts, check.false_alarms, check.unconfirmed, rate);
  }
  Section section("conclusion", options.before + " against itself");
  section.notes.emplace_back(
      fmt::format("False alarms: {} in {} ({:.1f}%); {} left unconfirmed.", check.false_alarms,
                  format_amount(check.verdicts, "verdict"), rate * 100, check.unconfirmed),
      rate > 0.01 ? Tone::bad : Tone::good);
  if (rate > 0.01) {
    section.notes.emplace_back(
        "That is above 1%: raise --processes or --threshold, or idle the machine.");
  } else if (check.verdicts < 300) {
    section.notes.emplace_back(
        "It takes about 300 clean verdicts to show a rate under 1%; --trials adds more.",
        Tone::muted);
  }
  Document document;
  document.add(std::move(section));
  return render(document, format, options.output);
}

int self_check(CompareOptions options, const std::string& format) {
  if (format == "html" || format == "csv") {
    throw std::runtime_error("--self-check prints text, markdown or json");
  }
  if (!options.after.empty() && options.after != options.before) {
    throw std::runtime_error("--self-check takes one executable, and compares it with itself");
  }
  if (options.before.empty()) {
    options.before = std::filesystem::read_symlink("/proc/self/exe");
    if (options.filter.empty()) options.filter = self_check_filter;
  }
  if (!is_program(options.before)) {
    throw std::runtime_error("--self-check needs an executable, and " + options.before +
                             " is none");
  }
  options.after = options.before;

  const InterruptGuard interrupts;
  const Rule rule{.threshold = options.threshold_percent / 100, .interleaved = true};
  const auto contenders = open_both(options);
  SelfCheck check;
  {
    Progress progress;
    for (int trial = 0; trial < options.trials; ++trial) {
      const auto [sides, finished] =
          interleave(contenders, options.processes, rule, [&](double done, std::string_view step) {
            progress.show((trial + done) / options.trials, step);
          });
      if (!finished) break;
      const Comparison comparison = judge(sides[0], sides[1], rule);
      check.verdicts += comparison.mean_count;
      check.false_alarms += comparison.count(Verdict::slower) + comparison.count(Verdict::faster);
      check.unconfirmed += comparison.count(Verdict::unconfirmed);
    }
  }
  if (check.verdicts > 0) write_file(options.output.path, describe(check, format, options));
  if (interrupting_signal() != 0) return interrupted_status();
  if (check.verdicts == 0) throw std::runtime_error(options.before + " timed no benchmark");
  return 0;
}

}  // namespace

int compare_command(const CompareOptions& options) {
  check_range("--threshold", options.threshold_percent, 0, 1000);
  check_range("--min-time", options.sampling.min_time_seconds, 1e-6, 3600);
  check_range("--timeout", options.sampling.time_limit_seconds, 0.01, 86400);
  const std::string format =
      prepare_output(options.output, std::array{options.before, options.after});
  if (format == "svg")
    throw std::runtime_error("compare draws no svg; its chart is in the html format");
  if (options.self_check) return self_check(options, format);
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
