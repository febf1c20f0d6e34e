// Runs a user's program as if this one were not in between.
#pragma once

#include <csignal>
#include <string>
#include <vector>

namespace tickbench::replay {

/// While one lives, the signals that ask a program to end go to the program that it runs.
class Foreground {
 public:
  Foreground();
  Foreground(const Foreground&) = delete;
  Foreground& operator=(const Foreground&) = delete;
  ~Foreground();

  /// Searches PATH, and shares our streams, environment and process group. Returns the wait status.
  int run(const std::vector<std::string>& arguments) const;

 private:
  sigset_t held_{};
  sigset_t previous_{};
};

/// Dies of the same signal as the program did, or returns its exit status.
int end_as(int wait_status);

}  // namespace tickbench::replay
