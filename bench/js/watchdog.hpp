// Watches processor time and memory from a thread of its own. The engine's own limit covers only
// its collected heap, and not the elements of arrays or the characters of strings.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <thread>

namespace tickbench::js {

class Watchdog {
 public:
  /// Measures the calling thread, from now on. Past a limit it calls `interrupt` on its own thread.
  /// If that does not soon end the run, it says why and ends the process with status 2.
  explicit Watchdog(std::function<void()> interrupt);

  /// The limit that has been passed, in words.
  std::optional<std::string> verdict() const;

 private:
  enum class Passed { nothing, time, memory };

  std::atomic<Passed> passed_ = Passed::nothing;
  std::jthread thread_;
};

}  // namespace tickbench::js
