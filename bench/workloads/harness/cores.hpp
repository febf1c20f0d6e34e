#pragma once

#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

#include "workloads/harness/trial.hpp"

namespace tickbench {

/// Pins the calling thread to a core for as long as this lives, and starts threads on the others.
/// A core's second hardware thread is used only once every core has one.
class Cores {
 public:
  /// Labels the row if the other threads cannot each have a core.
  Cores(Trial& trial, std::size_t other_threads);
  Cores(const Cores&) = delete;
  Cores& operator=(const Cores&) = delete;
  ~Cores();

  std::jthread start(std::size_t number, std::function<void()> body) const;

 private:
  std::vector<int> allowed_;
};

}  // namespace tickbench
