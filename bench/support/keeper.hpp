// Starts a program under a small process of ours, its keeper, so that nothing outlives it or us.
// A process group alone would not do: nobody signals it once we are killed, and a daemon such as
// Chromium's crash handler leaves it. The keeper inherits every orphan, and hears of our death.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <memory>
#include <optional>

namespace tickbench {

class Keeper {
 public:
  struct Launch {
    char* const* arguments;
    char* const* environment;
    int output, errors;  ///< Descriptors.
  };

  struct Ending {
    int start_error = 0;                      ///< An errno value.
    int code = CLD_KILLED, status = SIGKILL;  ///< As waitid gives them.
    std::optional<std::chrono::nanoseconds> asleep;
  };

  explicit Keeper(const Launch& launch);
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  /// Ends the program and all that it started, and waits until they are gone.
  ~Keeper();

  /// Waits up to 50 ms. Null while the program runs.
  const Ending* wait_briefly();

 private:
  struct Unmap {
    void operator()(Ending* ending) const;
  };

  std::unique_ptr<Ending, Unmap> ending_;  // Shared memory: the keeper writes, then exits.
  sigset_t previous_mask_{};
  pid_t keeper_ = 0;  // 0 once it is reaped.
};

}  // namespace tickbench
