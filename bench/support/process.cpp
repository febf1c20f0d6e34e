#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>
#include <system_error>

#include "support/interrupt.hpp"

namespace tickbench {
namespace {

using End = ProcessResult::End;
constexpr std::size_t output_limit = std::size_t{256} << 20;

// A file in memory rather than a pipe: the child never blocks on it, and never wakes us up.
class Capture {
 public:
  Capture() : fd_(memfd_create("tickbench", MFD_CLOEXEC)) {
    if (fd_ < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { close(fd_); }

  int fd() const { return fd_; }
  std::size_t size() const {
    struct stat status {};
    fstat(fd_, &status);
    return static_cast<std::size_t>(status.st_size);
  }
  std::string text() const {
    std::string text(std::min(size(), output_limit), '\0');
    text.resize(std::max<ssize_t>(pread(fd_, text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  int fd_;
};

// Holds SIGCHLD back, so that a child's end can be awaited with a time limit.
class ChildSignal {
 public:
  ChildSignal() {
    std::signal(SIGCHLD, SIG_DFL);  // Inherited as ignored, it would lose every exit status.
    sigemptyset(&child_);
    sigaddset(&child_, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &child_, &previous_);
  }
  ChildSignal(const ChildSignal&) = delete;
  ChildSignal& operator=(const ChildSignal&) = delete;
  ~ChildSignal() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

  const sigset_t& previous_mask() const { return previous_; }
  void wait_briefly() const {
    constexpr timespec patience{.tv_sec = 0, .tv_nsec = 50'000'000};
    sigtimedwait(&child_, nullptr, &patience);
  }

 private:
  sigset_t child_{};
  sigset_t previous_{};
};

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size());
  for (const auto& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

// Returns an errno value. The child leads a process group, so that its own children end with it.
int spawn(pid_t& child, const Command& command, const Capture& output, const Capture& errors,
          const sigset_t& mask) {
  auto arguments = pointers_to(command.arguments);
  arguments.push_back(nullptr);
  auto environment = pointers_to(command.environment);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto replaces = [name](const std::string& ours) { return ours.starts_with(name); };
    if (std::ranges::none_of(command.environment, replaces)) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, output.fd(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors.fd(), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  const int error =
      posix_spawn(&child, arguments[0], &files, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

// Leaves the child unreaped, which keeps its group's number from being given to another.
bool has_ended(pid_t child, siginfo_t& status) {
  return waitid(P_PID, child, &status, WEXITED | WNOHANG | WNOWAIT) != 0 || status.si_pid != 0;
}

std::string describe_failure(const siginfo_t& status, std::string_view errors) {
  constexpr std::size_t quoted_bytes = 200;
  errors = errors.substr(0, errors.find_last_not_of(" \r\n") + 1);
  errors = errors.substr(errors.rfind('\n') + 1, quoted_bytes);
  return fmt::format("{}{}{}",
                     status.si_code == CLD_EXITED
                         ? fmt::format("exited with status {}", status.si_status)
                         : fmt::format("crashed ({})", strsignal(status.si_status)),
                     errors.empty() ? "" : ": ", errors);
}

}  // namespace

ProcessResult run_process(const Command& command) {
  const Capture output;
  const Capture errors;
  const ChildSignal child_signal;
  const auto start = std::chrono::steady_clock::now();
  ProcessResult result;
  pid_t child = 0;
  if (const int error = spawn(child, command, output, errors, child_signal.previous_mask())) {
    result.failure = fmt::format("could not start: {}", std::strerror(error));
    return result;
  }

  while (result.end == End::failed && result.failure.empty()) {
    child_signal.wait_briefly();
    result.elapsed = std::chrono::steady_clock::now() - start;
    if (siginfo_t status{}; has_ended(child, status)) {
      if (status.si_code == CLD_EXITED && status.si_status == 0) {
        result.end = End::succeeded;
      } else {
        result.failure = describe_failure(status, errors.text());
      }
    } else if (interrupting_signal() != 0) {
      result.end = End::interrupted;
      result.failure = "was interrupted";
    } else if (output.size() + errors.size() > output_limit) {
      result.failure = fmt::format("printed more than {} MB", output_limit >> 20);
    } else if (!command.done_marker.empty() &&
               errors.text().find(command.done_marker) != std::string::npos) {
      result.end = End::succeeded;
    } else if (result.elapsed > command.time_limit) {
      result.end = End::timed_out;
      result.failure = fmt::format("did not finish in {:g} s", command.time_limit.count());
    }
  }
  kill(-child, SIGKILL);
  waitpid(child, nullptr, 0);
  result.output = output.text();
  result.errors = errors.text();
  return result;
}

}  // namespace tickbench
