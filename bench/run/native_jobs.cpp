#include "run/native_jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "replay/command.hpp"
#include "run/build_info.hpp"

namespace tickbench::run {
namespace {

namespace fs = std::filesystem;

enum class Owner { us, user };

void add_rows(std::vector<Job>& jobs, const std::string& path, Owner owner, Scale scale,
              const std::vector<std::string>& variables) {
  std::vector<std::string> environment = environment_for(scale);
  environment.insert(environment.end(), variables.begin(), variables.end());
  const Executable executable(path, std::move(environment));
  for (const std::string& name :
       owner == Owner::us ? executable.listed_lines() : executable.benchmarks()) {
    jobs.push_back({name, path, [=](Seconds limit) {
                      return executable.measure({&name, 1}, sampling_for(scale, limit));
                    }});
  }
}

void add_skipped_rows(std::vector<Job>& jobs, const NativePeer& peer, const Selection& selection) {
  const std::string reason =
      fmt::format("not built, or cannot start; install {} and build again", peer.package);
  for (const Descriptor& workload : catalog()) {
    if (!workload.rivals.native) continue;
    for (const std::uint32_t size :
         sizes_of(workload, peer.name, selection.scale, selection.sizes)) {
      jobs.push_back({.name = row_name(workload.name, peer.name, size), .skip_reason = reason});
    }
  }
}

}  // namespace

fs::path bundled_executable(const fs::path& tickbench, std::string_view name) {
  const fs::path here = fs::weakly_canonical(tickbench).parent_path();
  const fs::path built = here / "benchmarks";
  const fs::path folder =
      fs::exists(built / "tickbench-tick") ? built : here / installed_benchmarks;
  return (folder / fmt::format("tickbench-{}", name)).lexically_normal();
}

std::vector<std::string> environment_for(Scale scale) {
  return {fmt::format("{}={}", scale_variable, scale_names[static_cast<std::size_t>(scale)])};
}

Sampling sampling_for(Scale scale, Seconds time_limit) {
  return {.min_time_seconds = scale == Scale::quick ? 0.003 : 0.005, .time_limit = time_limit};
}

bool is_bundled_peer(std::string_view name) {
  return std::ranges::count(native_peers, name, &NativePeer::name) > 0 ||
         std::ranges::count(runtime_names, name) > 0;
}

std::vector<Job> native_jobs(const Selection& selection) {
  const fs::path tickbench = fs::read_symlink("/proc/self/exe");
  auto variables = replay::environment_for(selection.recordings);
  variables.push_back(fmt::format("{}={}", chosen_sizes_variable, fmt::join(selection.sizes, ",")));
  std::vector<Job> jobs;
  add_rows(jobs, bundled_executable(tickbench, "tick"), Owner::us, selection.scale, variables);
  for (const std::string& executable : selection.own_executables) {
    add_rows(jobs, executable, Owner::user, selection.scale, variables);
  }
  for (const NativePeer& peer : native_peers) {
    try {
      add_rows(jobs, bundled_executable(tickbench, peer.name), Owner::us, selection.scale,
               variables);
    } catch (const std::runtime_error&) {
      add_skipped_rows(jobs, peer, selection);
    }
  }
  return jobs;
}

}  // namespace tickbench::run
