#include "support/keeper.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <new>
#include <string>

#include "support/posix.hpp"
#include "support/temporary_folder.hpp"

namespace tickbench {
namespace {

using Clock = std::chrono::steady_clock;

// In a group of its own, a signal that is meant for the parent's group does not reach it.
void follow(pid_t parent, int signal_at_its_death) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, signal_at_its_death);
  if (getppid() != parent) raise(signal_at_its_death);
}

[[noreturn]] void become(const Keeper::Launch& launch, const sigset_t& mask, int& error) {
  dup2(launch.output, STDOUT_FILENO);
  dup2(launch.errors, STDERR_FILENO);
  close(STDIN_FILENO);
  open("/dev/null", O_RDONLY);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  execve(launch.arguments[0], launch.arguments, launch.environment);
  error = errno;
  _exit(EXIT_FAILURE);
}

// How long a process's main thread has run or waited for a core, if the kernel counts that.
std::optional<std::chrono::nanoseconds> time_awake(pid_t process) {
  std::int64_t running = 0;
  std::int64_t queued = 0;
  std::ifstream file("/proc/" + std::to_string(process) + "/schedstat");
  file >> running >> queued;
  if (!file) return std::nullopt;
  return std::chrono::nanoseconds(running + queued);
}

// Leaves the program unreaped, which keeps its group's number from being given to another.
void await_end_or_stop(pid_t program, Clock::time_point start, Keeper::Ending& ending) {
  const sigset_t awaited = set_of({SIGCHLD, SIGTERM});
  const auto awake_before = time_awake(getpid());
  while (sigwaitinfo(&awaited, nullptr) != SIGTERM) {
    const auto elapsed = Clock::now() - start;
    const auto awake_after = time_awake(getpid());
    siginfo_t end{};
    waitid(P_PID, program, &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid == 0) continue;
    ending.code = end.si_code;
    ending.status = end.si_status;
    if (const auto awake = time_awake(program); awake && awake_before && awake_after) {
      // On a busy machine we hear of the end late, by as long as we waited for a core ourselves.
      ending.asleep = elapsed - *awake - (*awake_after - *awake_before);
    }
    return;
  }
}

// Returns whether there was any.
bool kill_children() {
  bool killed = false;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto process = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), {}, 10));
    siginfo_t end{};
    // Only a child of ours can be waited for.
    if (process > 0 && waitid(P_PID, process, &end, WEXITED | WNOHANG | WNOWAIT) == 0) {
      killed |= kill(process, SIGKILL) == 0;
    }
  }
  return killed;
}

// Each death hands us the next generation.
void end_descendants(pid_t program) {
  kill(-program, SIGKILL);
  kill(program, SIGKILL);
  waitpid(program, nullptr, 0);
  while (waitpid(-1, nullptr, WNOHANG) >= 0 && kill_children()) waitpid(-1, nullptr, 0);
}

[[noreturn]] void keep(const Keeper::Launch& launch, pid_t parent, const sigset_t& mask,
                       Keeper::Ending& ending) noexcept {
  follow(parent, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_NAME, "tick-keeper");  // So that `killall -9 tickbench` leaves it to clean up.
  const pid_t self = getpid();
  const auto start = Clock::now();
  const pid_t program = fork();
  if (program == 0) {
    follow(self, SIGKILL);
    become(launch, mask, ending.start_error);
  } else if (program < 0) {
    ending.start_error = errno;
  } else {
    await_end_or_stop(program, start, ending);
    end_descendants(program);
  }
  if (getppid() != parent) TemporaryFolder::remove_every_one();
  _exit(EXIT_SUCCESS);
}

}  // namespace

void Keeper::Unmap::operator()(Ending* ending) const { munmap(ending, sizeof(Ending)); }

Keeper::Keeper(const Launch& launch) {
  void* shared =
      mmap(nullptr, sizeof(Ending), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  ending_.reset(new (shared) Ending);

  std::signal(SIGCHLD, SIG_DFL);  // Inherited as ignored, it would lose every exit status.
  sigset_t mask;
  sigfillset(&mask);
  pthread_sigmask(SIG_SETMASK, &mask, &previous_mask_);
  const pid_t self = getpid();
  const pid_t keeper = fork();
  if (keeper == 0) keep(launch, self, previous_mask_, *ending_);
  if (keeper < 0) {
    ending_->start_error = errno;
  } else {
    keeper_ = keeper;
  }
  // SIGCHLD stays held back, so that the end can be awaited with a time limit.
  mask = previous_mask_;
  sigaddset(&mask, SIGCHLD);
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
}

Keeper::~Keeper() {
  if (keeper_ != 0) {
    kill(keeper_, SIGTERM);
    waitpid(keeper_, nullptr, 0);
  }
  pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
}

const Keeper::Ending* Keeper::wait_briefly() {
  constexpr timespec patience{.tv_sec = 0, .tv_nsec = 50'000'000};
  if (keeper_ != 0) {
    const sigset_t child = set_of({SIGCHLD});
    sigtimedwait(&child, nullptr, &patience);
    if (waitpid(keeper_, nullptr, WNOHANG) == 0) return nullptr;
    keeper_ = 0;
  }
  return ending_.get();
}

}  // namespace tickbench
