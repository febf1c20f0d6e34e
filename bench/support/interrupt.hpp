#pragma once

#include <array>
#include <csignal>

namespace tickbench {

/// While one lives, Ctrl-C, SIGTERM and SIGHUP set a flag instead of ending the program, so that
/// it can stop its child process and save what it has. Under nohup, SIGHUP stays ignored.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, signals.size()> previous_{};
};

/// The signal that the living guard has caught, or 0.
int interrupting_signal();

/// The exit status that a shell gives a program ended by that signal.
inline int interrupted_status() { return 128 + interrupting_signal(); }

}  // namespace tickbench
