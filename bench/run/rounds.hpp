#pragma once

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

namespace tickbench::run {

/// The order in which to start processes, where job i needs `processes[i]` of them. Each round
/// takes every unfinished job once, shuffled, so that a noisy minute falls on all jobs alike.
inline std::vector<std::size_t> shuffled_rounds(const std::vector<int>& processes) {
  std::mt19937 random{std::random_device{}()};
  std::vector<std::size_t> order;
  for (int round = 0;; ++round) {
    const auto start = std::ssize(order);
    for (std::size_t job = 0; job < processes.size(); ++job) {
      if (round < processes[job]) order.push_back(job);
    }
    if (std::ssize(order) == start) return order;
    std::shuffle(order.begin() + start, order.end(), random);
  }
}

}  // namespace tickbench::run
