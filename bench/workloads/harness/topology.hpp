#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace tickbench {

/// The processors that this process may use.
struct Topology {
  /// The processors that the calling thread is allowed on.
  static Topology of_this_thread();
  /// `root` is the folder that has /sys and /proc.
  Topology(const std::vector<int>& allowed, const std::filesystem::path& root);

  /// One of each core first, and then their siblings.
  std::vector<int> processors;
  /// How many threads can run at once, within the quota of the control groups.
  std::size_t threads;
  /// How many of those have a core to themselves.
  std::size_t cores;
};

}  // namespace tickbench
