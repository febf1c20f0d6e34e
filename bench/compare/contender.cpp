#include "compare/contender.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <set>
#include <stdexcept>
#include <system_error>

#include "compare/samples.hpp"
#include "compare/subjects.hpp"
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

Contender executable_contender(const std::string& path, const SamplingOptions& options,
                               const std::vector<std::string>& arguments) {
  const Executable executable(path, {}, arguments);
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
  std::vector<std::string>
      arguments;  // Of `run` and `list`, which must then be left to do the work.
  std::string own_executable;
  std::set<std::string> own_rows{};

  std::vector<std::string> command_with(std::initializer_list<std::string> words) const {
    std::vector<std::string> command = words;
    command.insert(command.begin(), path);
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
  }

  Executable own() const { return Executable(own_executable, run::environment_for(Scale::normal)); }

  std::optional<Executable> executable_for(const std::string& name) const {
    if (own_rows.contains(name)) return own();
    const auto row = RowName::split(name);
    if (!arguments.empty()) return {};
    if (!row || !fs::exists(run::bundled_executable(other_path, row->provider()))) return {};
    const fs::path bundled = run::bundled_executable(path, row->provider());
    if (!fs::exists(bundled)) return {};
    return Executable(bundled, run::environment_for(Scale::normal));
  }

  Measurement measure_by_run(Names names) const {
    const TemporaryFolder folder;  // A `run` that we have to kill cannot remove its own.
    ProcessResult process =
        run_process({.arguments = command_with({"run", "--processes", "1", "--filter",
                                                run::exact_filter(names), "--out", "-"}),
                     .environment = {"TMPDIR=" + folder.path().string()},
                     .time_limit = Seconds(options.time_limit_seconds)});
    std::string text = std::move(process.output);
    return run::read_measurement(std::move(process), std::move(text), names);
  }

  Measurement measure(Names one_name) const {
    const auto row = RowName::split(one_name.front());
    const auto executable = executable_for(one_name.front());
    if (!executable) return measure_by_run(one_name);
    const Descriptor* workload = row ? find_workload(row->workload) : nullptr;
    const bool is_short =
        workload != nullptr && workload->is_batch() && row->size <= largest_repeated_batch;
    return executable->measure(
        one_name, is_short ? short_sampling(options)
                           : run::sampling_for(Scale::normal, Seconds(options.time_limit_seconds)));
  }

  // The other kinds of row report their own tails, and a peer's stalls are not ours to gate on.
  std::optional<ResultFile> long_run(const Benchmark& sampled) const {
    const auto row = RowName::split(sampled.run_name);
    const auto executable = executable_for(sampled.run_name);
    if (!row || !executable || run::is_bundled_peer(row->provider()) ||
        report::kind_of(row->workload, sampled) != WorkloadKind::throughput) {
      return ResultFile{};
    }
    return sample_mean(*executable, sampled, options);
  }
};

Contender build_contender(Build build) {
  std::vector<std::string> rows =
      run::lines_of_listing(run_process({.arguments = build.command_with({"list"})}), build.path);
  // Only `run` knows the commit and the compiler.
  ResultFile::Context context = build.measure_by_run(Names(rows).first(1)).results.context;
  if (!build.own_executable.empty()) {
    for (const std::string& name : build.own().benchmarks()) {
      build.own_rows.insert(name);
      rows.push_back(name);
    }
  }
  const Measure measure = std::bind_front(&Build::measure, build);
  return {build.path, std::move(rows),
          [=](Names names) { return sample_one_by_one(measure, names); },
          std::bind_front(&Build::long_run, build), std::move(context)};
}

// Ours come later, and would overrule these without a word.
void refuse_our_flags(const std::vector<std::string>& arguments) {
  for (const std::string& argument : arguments) {
    for (const char* flag : {"filter", "out", "format", "repetitions", "min_time", "list_tests"}) {
      if (!argument.starts_with(std::string("--benchmark_") + flag)) continue;
      throw std::runtime_error("compare sets " + argument.substr(0, argument.find('=')) +
                               " itself; see its own --filter, --repetitions and --min-time");
    }
  }
}

Contender open_program(const CompareOptions& options, std::size_t side) {
  const std::array paths = {options.before, options.after};
  const std::string own = options.own_executables.empty() ? "" : options.own_executables[side];
  try {
    Contender plain = executable_contender(paths[side], options.sampling, options.arguments);
    if (own.empty()) return plain;
  } catch (const std::runtime_error&) {
    const std::string version = run_process({.arguments = {paths[side], "--version"}}).output;
    if (!version.starts_with("tickbench ")) throw;
    return build_contender(
        {paths[side], paths[1 - side], options.sampling, options.arguments, own});
  }
  throw std::runtime_error("--with adds to tickbench builds, and " + paths[side] + " is none");
}

Contender open(const CompareOptions& options, std::size_t side) {
  Contender contender = open_program(options, side);
  const bool wants_stalls = options.sampling.long_run_seconds > 0 && options.metric.empty();
  if (!wants_stalls) contender.sample_mean = nullptr;
  return contender;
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
  refuse_our_flags(options.arguments);
  if (!options.subjects.empty()) return contenders_of_subjects(open(options, 0), options);
  const auto matches = name_filter(options.filter);
  std::array both = {open(options, 0), open(options, 1)};
  for (Contender& contender : both) std::erase_if(contender.benchmarks, std::not_fn(matches));
  if (both[0].benchmarks.empty() && both[1].benchmarks.empty()) {
    report::throw_nothing_matches(options.filter);
  }
  return both;
}

}  // namespace tickbench::compare
