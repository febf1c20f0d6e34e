#include "compare/self_check.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

#include "compare/contender.hpp"
#include "report/output.hpp"
#include "report/render/figures.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/json_output.hpp"
#include "support/progress.hpp"

namespace tickbench::compare {
namespace {

constexpr const char* self_check_filter =
    "^(next_tick_burst|next_tick_chain|then_chain|await|immediate_burst|timer_cancel)"
    "/tick\\.node\\.ring/1000$";

struct SelfCheck {
  std::size_t verdicts = 0, false_alarms = 0, unconfirmed = 0;
};

std::string describe(const SelfCheck& check, const std::string& format,
                     const CompareOptions& options) {
  const double rate = static_cast<double>(check.false_alarms) / static_cast<double>(check.verdicts);
  if (format == "json") {
    return serialise({{"verdicts", check.verdicts},
                      {"false_alarms", check.false_alarms},
                      {"unconfirmed", check.unconfirmed},
                      {"rate", rate}}) +
           '\n';
  }
  Section section("conclusion", options.before + " against itself");
  section.notes.emplace_back(
      fmt::format("False alarms: {} in {} ({:.1f}%); {} left unconfirmed.", check.false_alarms,
                  report::format_amount(check.verdicts, "verdict"), rate * 100, check.unconfirmed),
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
  return report::render(document, format, options.output);
}

}  // namespace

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
  const Rule rule = rule_for(options.threshold_percent, options.metric, true);
  const auto contenders = open_contenders(options);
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

}  // namespace tickbench::compare
