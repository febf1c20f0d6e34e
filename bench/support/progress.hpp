#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "support/process.hpp"

namespace tickbench {

/// Progress on standard error: a bar with the time left on a terminal, a line per tenth elsewhere.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `done` is the share of the whole time that has passed, 0 to 1. The caller escapes `activity`.
  void show(double done, std::string_view activity);
  Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool on_terminal_;
  int tenths_shown_ = 0;
};

/// One line of at most `columns` characters: bar, percentage, time left and activity.
std::string progress_line(double done, Seconds elapsed, std::string_view activity,
                          std::size_t columns);

}  // namespace tickbench
