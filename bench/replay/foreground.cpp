#include "replay/foreground.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "support/posix.hpp"

namespace tickbench::replay {
namespace {

// Ctrl-C reaches the whole process group, and passing it on would make two of it. A signal does not
// say whom else it was sent to, so an idle member of the group passes on those that it did not get.
class Witness {
 public:
  explicit Witness(pid_t program) {
    const sigset_t reports = set_of({SIGRTMIN});
    sigset_t previous;
    sigprocmask(SIG_BLOCK, &reports, &previous);
    process_ = fork();
    if (process_ == 0) watch(program, reports);
    sigprocmask(SIG_SETMASK, &previous, nullptr);
    program_ = program;
  }
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness() {
    if (process_ > 0 && kill(process_, SIGKILL) == 0) waitpid(process_, nullptr, 0);
  }

  void pass_on(int signal) const {
    if (process_ < 0 || sigqueue(process_, SIGRTMIN, {.sival_int = signal}) != 0) {
      kill(program_, signal);
    }
  }

 private:
  [[noreturn]] static void watch(pid_t program, const sigset_t& reports) {
    constexpr timespec patience{.tv_sec = 0, .tv_nsec = 20'000'000};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (siginfo_t report;;) {
      if (sigwaitinfo(&reports, &report) < 0) continue;
      const int signal = report.si_value.sival_int;
      const sigset_t same = set_of({signal});
      if (sigtimedwait(&same, nullptr, &patience) < 0) kill(program, signal);
    }
  }

  pid_t process_;
  pid_t program_;
};

pid_t spawn(const std::vector<std::string>& arguments, const sigset_t& mask) {
  const auto pointers = pointers_to(arguments);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t program = 0;
  const int error =
      posix_spawnp(&program, pointers[0], nullptr, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
  }
  return program;
}

// Leaves it unreaped, so that its number is not given to another while the witness may use it.
bool has_ended(pid_t program) {
  siginfo_t status{};
  return waitid(P_PID, program, &status, WEXITED | WNOHANG | WNOWAIT) != 0 || status.si_pid != 0;
}

}  // namespace

Foreground::Foreground()
    : held_(set_of({SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2})) {
  std::signal(SIGCHLD, SIG_DFL);  // Inherited as ignored, it would lose the exit status.
  sigprocmask(SIG_BLOCK, &held_, &previous_);
}

Foreground::~Foreground() {
  constexpr timespec no_wait{};
  while (sigtimedwait(&held_, nullptr, &no_wait) > 0) {  // They were meant for the program.
  }
  sigprocmask(SIG_SETMASK, &previous_, nullptr);
}

int Foreground::run(const std::vector<std::string>& arguments) const {
  const pid_t program = spawn(arguments, previous_);
  for (const Witness witness(program); !has_ended(program);) {
    const int signal = sigwaitinfo(&held_, nullptr);
    if (signal > 0 && signal != SIGCHLD) witness.pass_on(signal);
  }
  int status = 0;
  waitpid(program, &status, 0);
  return status;
}

int end_as(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return WEXITSTATUS(wait_status);
  const int signal = WTERMSIG(wait_status);
  prctl(PR_SET_DUMPABLE, 0);  // Our core would replace the program's.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  return 128 + signal;
}

}  // namespace tickbench::replay
