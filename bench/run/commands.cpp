#include "run/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <string>
#include <utility>

#include "results/row_name.hpp"
#include "results/writer.hpp"
#include "run/build_info.hpp"
#include "run/native_jobs.hpp"
#include "run/runtime_jobs.hpp"
#include "run/sampler.hpp"
#include "run/selection.hpp"
#include "support/escape.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"

namespace tickbench::run {
namespace {

std::vector<Job> find_jobs(const Selection& selection, Runtimes& runtimes) {
  std::vector<Job> jobs = native_jobs(selection);
  if (!selection.native_only) {
    for (Job& job : runtimes.jobs(selection)) jobs.push_back(std::move(job));
  }
  return select_jobs(std::move(jobs), selection.filter);
}

SamplingPlan plan_for(const RunRequest& options) {
  constexpr std::array<SamplingPlan, scale_names.size()> by_scale{{
      {.most_processes = 4, .budget = Seconds(75), .time_limit = Seconds(15)},
      {.most_processes = 5, .budget = Seconds(540), .time_limit = Seconds(60)},
      {.most_processes = 5, .budget = Seconds(3600), .time_limit = Seconds(300)},
  }};
  SamplingPlan plan = by_scale[static_cast<std::size_t>(options.selection.scale)];
  if (options.processes) {
    plan.most_processes = *options.processes;
    plan.budget = Seconds::max();
  }
  if (options.timeout_seconds) plan.time_limit = Seconds(*options.timeout_seconds);
  return plan;
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

void describe_build(results::ResultFile& file) {
  auto& context = file.context;
  context["tickbench_format"] = "1";
  context["commit"] = build_commit;
  context["compiler"] = build_compiler;
  context["flags"] = build_flags;
  context["build_type"] = build_type;
  context["cpu"] = cpu_name();
  context.erase("library_build_type");  // That is Google Benchmark's build, not our code's.
}

}  // namespace

int run_command(const RunRequest& options, const ShowResults& show_results) {
  const InterruptGuard interrupts;
  check_writable(options.out);
  for (const std::string& executable : options.selection.own_executables) {
    check_distinct(options.out, executable);
  }
  for (const std::string& recording : options.selection.recordings) {
    check_distinct(options.out, recording);
  }
  results::ResultFile file = [&] {
    Runtimes runtimes;
    return sample(find_jobs(options.selection, runtimes), plan_for(options));
  }();
  file.name = options.out;
  describe_build(file);
  if (!options.label.empty()) file.context[std::string(results::label_key)] = options.label;

  const bool interrupted = interrupting_signal() != 0;
  if (interrupted && std::ranges::all_of(file.benchmarks, &results::Benchmark::skipped)) {
    std::fputs("Interrupted before any row was finished; nothing was saved.\n", stderr);
    return interrupted_status();
  }
  if (interrupted) file.context["interrupted"] = "true";
  const bool has_table = !is_standard_output(options.out);
  try {
    write_file(options.out, result_json(file));
  } catch (const std::exception&) {
    if (has_table) show_results(file);  // Minutes of measuring should not vanish unseen.
    throw;
  }
  if (has_table) {
    show_results(file);
    fmt::print(stderr, "{} {}\n", interrupted ? "Interrupted; the finished rows are in" : "Saved",
               escape_terminal(options.out));
  }
  if (interrupted) return interrupted_status();
  return std::ranges::any_of(file.benchmarks, &results::Benchmark::failed) ? 1 : 0;
}

int list_command(const Selection& selection) {
  Runtimes runtimes;
  for (const Job& job : find_jobs(selection, runtimes)) {
    if (job.skip_reason.empty()) {
      fmt::print("{}\n", escape_terminal(job.name));
    } else {
      fmt::print(stderr, "Skipped {}: {}\n", results::RowName::split(job.name).value().subject,
                 job.skip_reason);
    }
  }
  return 0;
}

}  // namespace tickbench::run
