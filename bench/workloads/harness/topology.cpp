#include "workloads/harness/topology.hpp"

#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <set>
#include <string>
#include <system_error>

namespace tickbench {
namespace {

namespace fs = std::filesystem;

// In whole processors, from the files of either version of control groups.
std::size_t quota_in(const fs::path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::max<std::size_t>(quota / period, 1) : SIZE_MAX;
}

// A group's ancestors limit it too. Lines are "0::/path", or such as "4:cpu,cpuacct:/path".
std::size_t smallest_quota(const fs::path& root) {
  std::size_t smallest = SIZE_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    fs::path group = root / "sys/fs/cgroup" / controllers;
    smallest = std::min(smallest, quota_in(group));
    for (const fs::path& part : fs::path(path).relative_path()) {
      smallest = std::min(smallest, quota_in(group /= part));
    }
  }
  return smallest;
}

}  // namespace

Topology Topology::of_this_thread() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) {
    throw std::system_error(errno, std::generic_category(), "sched_getaffinity");
  }
  std::vector<int> allowed;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &set)) allowed.push_back(processor);
  }
  return {allowed, "/"};
}

Topology::Topology(const std::vector<int>& allowed, const fs::path& root)
    : threads(std::min(allowed.size(), smallest_quota(root))) {
  std::set<int> taken;  // Each core by its first processor.
  std::vector<int> siblings;
  for (const int processor : allowed) {
    int first = processor;
    std::ifstream(root / "sys/devices/system/cpu" / ("cpu" + std::to_string(processor)) /
                  "topology/thread_siblings_list") >>
        first;
    (taken.insert(first).second ? processors : siblings).push_back(processor);
  }
  cores = std::min(threads, processors.size());
  processors.insert(processors.end(), siblings.begin(), siblings.end());
}

}  // namespace tickbench
