#include "compare/contender.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <stdexcept>
#include <system_error>

#include "compare/samples.hpp"
#include "report/contests.hpp"
#include "report/output.hpp"
#include "run/native_jobs.hpp"
#include "support/name_filter.hpp"
#include "support/temporary_folder.hpp"

namespace tickbench::compare {
namespace {

namespace fs = std::filesystem;
using results::RowName;
using run::Executable;
using run::Measurement;
using Names = std::span<const std::string>;

// Beyond this, one batch is longer than a repetition, and each repetition warms up anew.
constexpr std::uint64_t largest_repeated_batch = 10'000;

run::Sampling short_sampling(const SamplingOptions& options) {
  return {options.repetitions, options.min_time_seconds, Seconds(options.time_limit_seconds)};
}

Contender executable_contender(const std::string& path, const SamplingOptions& options) {
  const Executable executable(path);
  const Measure measure = [=](Names names) {
    return executable.measure(names, short_sampling(options));
  };
  return {path, executable.benchmarks(),
          [=](Names names) { return sample_fastest(measure, names); },
          [=](const Benchmark& sampled) { return sample_mean(executable, sampled, options); }};
}

/// A tickbench build. Where both builds have a row's executable, we drive it ourselves, so that a
/// change in how `run` starts a process cannot pass for a change in speed.
struct Build {
  std::string path, other_path;
  SamplingOptions options;

  std::optional<Executable> executable_for(const std::optional<RowName>& row) const {
    if (!row || !fs::exists(run::bundled_executable(other_path, row->provider()))) return {};
    const fs::path own = run::bundled_executable(path, row->provider());
    if (!fs::exists(own)) return {};
    return Executable(own, run::environment_for(Scale::normal));
  }

  Measurement measure_by_run(Names names) const {
    const TemporaryFolder folder;  // A `run` that we have to kill cannot remove its own.
    ProcessResult process = run_process({.arguments = {path, "run", "--processes", "1", "--filter",
                                                       run::exact_filter(names), "--out", "-"},
                                         .environment = {"TMPDIR=" + folder.path().string()},
                                         .time_limit = Seconds(options.time_limit_seconds)});
    std::string text = std::move(process.output);
    return run::read_measurement(std::move(process), std::move(text), names);
  }

  Measurement measure(Names one_name) const {
    const auto row = RowName::split(one_name.front());
    const auto executable = executable_for(row);
    if (!row || !executable) return measure_by_run(one_name);
    const Descriptor* workload = find_workload(row->workload);
    const bool is_short =
        workload != nullptr && workload->is_batch() && row->size <= largest_repeated_batch;
    return executable->measure(
        one_name, is_short ? short_sampling(options)
                           : run::sampling_for(Scale::normal, Seconds(options.time_limit_seconds)));
  }

  // The other kinds of row report their own tails, and a peer's stalls are not ours to gate on.
  std::optional<ResultFile> long_run(const Benchmark& sampled) const {
    const auto row = RowName::split(sampled.run_name);
    const auto executable = executable_for(row);
    if (!row || !executable || !results::is_ours(row->subject) ||
        report::kind_of(row->workload, sampled) != WorkloadKind::throughput) {
      return ResultFile{};
    }
    return sample_mean(*executable, sampled, options);
  }
};

Contender build_contender(const Build& build) {
  const Measure measure = std::bind_front(&Build::measure, build);
  Contender contender{
      build.path,
      run::lines_of_listing(run_process({.arguments = {build.path, "list"}}), build.path),
      [=](Names names) { return sample_one_by_one(measure, names); },
      std::bind_front(&Build::long_run, build)};
  // Only `run` knows the commit and the compiler.
  contender.context = build.measure_by_run(Names(contender.benchmarks).first(1)).results.context;
  return contender;
}

Contender open(const std::string& path, const std::string& other_path,
               const SamplingOptions& options) {
  try {
    return executable_contender(path, options);
  } catch (const std::runtime_error&) {
    if (!run_process({.arguments = {path, "--version"}}).output.starts_with("tickbench ")) throw;
    return build_contender({path, other_path, options});
  }
}

}  // namespace

bool is_program(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start != "\177ELF" && !start.starts_with("#!")) return false;
  if (access(path.c_str(), X_OK) == 0) return true;
  throw std::runtime_error(path + " is a program, but is not executable; try chmod +x");
}

std::array<Contender, 2> open_contenders(const CompareOptions& options) {
  const auto matches = name_filter(options.filter);
  std::array both = {open(options.before, options.after, options.sampling),
                     open(options.after, options.before, options.sampling)};
  for (Contender& contender : both) {
    std::erase_if(contender.benchmarks, std::not_fn(matches));
    if (options.sampling.long_run_seconds == 0) contender.sample_mean = nullptr;
  }
  if (both[0].benchmarks.empty() && both[1].benchmarks.empty()) {
    report::throw_nothing_matches(options.filter);
  }
  return both;
}

}  // namespace tickbench::compare
