#include "run/native_jobs.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <string>

#include "run/build_info.hpp"
#include "support/escape.hpp"

namespace tickbench::run {
namespace {

namespace fs = std::filesystem;

// In the build folder or in an installation, wherever either has been moved to.
fs::path our_executable(std::string_view name) {
  const fs::path here = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path built = here / "benchmarks";
  const fs::path folder =
      fs::exists(built / "tickbench-tick") ? built : here / installed_benchmarks;
  return (folder / fmt::format("tickbench-{}", name)).lexically_normal();
}

void add_rows(std::vector<Job>& jobs, const std::string& executable, Scale scale) {
  const std::vector environment{
      fmt::format("{}={}", scale_variable, scale_names[static_cast<std::size_t>(scale)])};
  const ProcessResult listing =
      run_process({.arguments = {executable, "--benchmark_list_tests", "--benchmark_filter=."},
                   .environment = environment,
                   .time_limit = Seconds(10)});
  if (listing.end != ProcessResult::End::succeeded || listing.output.empty()) {
    throw std::runtime_error(
        fmt::format("cannot list the benchmarks of {}: it {}", executable,
                    listing.failure.empty() ? "printed none" : listing.failure));
  }
  const char* min_time = scale == Scale::quick ? "0.003" : "0.005";
  std::istringstream lines(listing.output);
  for (std::string name; std::getline(lines, name);) {
    jobs.push_back({name,
                    {.arguments = {executable, "--benchmark_format=json",
                                   fmt::format("--benchmark_filter=^{}$", escape_regex(name)),
                                   fmt::format("--benchmark_min_time={}", min_time)},
                     .environment = environment}});
  }
}

void add_skipped_rows(std::vector<Job>& jobs, const NativePeer& peer, Scale scale) {
  const std::string reason =
      fmt::format("not built, or cannot start; install {} and build again", peer.package);
  for (const Descriptor& workload : catalog()) {
    if (!workload.rivals.native) continue;
    for (const std::uint32_t size : sizes_of(workload, peer.name, scale)) {
      jobs.push_back({.name = row_name(workload.name, peer.name, size), .skip_reason = reason});
    }
  }
}

}  // namespace

std::vector<Job> executable_jobs(const Selection& selection) {
  std::vector<Job> jobs;
  add_rows(jobs, our_executable("tick"), selection.scale);
  for (const std::string& executable : selection.own_executables) {
    add_rows(jobs, executable, selection.scale);
  }
  for (const NativePeer& peer : native_peers) {
    try {
      add_rows(jobs, our_executable(peer.name), selection.scale);
    } catch (const std::runtime_error&) {
      add_skipped_rows(jobs, peer, selection.scale);
    }
  }
  return jobs;
}

}  // namespace tickbench::run
