#include "support/process.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string_view>
#include <system_error>

#include "support/interrupt.hpp"
#include "support/keeper.hpp"
#include "support/posix.hpp"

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

std::vector<char*> environment_with(const std::vector<std::string>& ours) {
  auto environment = pointers_to(ours);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto replaces = [name](const std::string& own) { return own.starts_with(name); };
    if (std::ranges::none_of(ours, replaces)) environment.insert(environment.end() - 1, *entry);
  }
  return environment;
}

// Empty if the program succeeded.
std::string describe_failure(const Keeper::Ending& ending, const Capture& capture) {
  constexpr std::size_t quoted_bytes = 200;
  if (ending.start_error != 0) {
    return fmt::format("could not start: {}", std::strerror(ending.start_error));
  }
  if (ending.code == CLD_EXITED && ending.status == 0) return "";
  std::string errors = capture.text();
  errors.erase(errors.find_last_not_of(" \r\n") + 1);
  errors = errors.substr(errors.rfind('\n') + 1, quoted_bytes);
  return fmt::format("{}{}{}",
                     ending.code == CLD_EXITED
                         ? fmt::format("exited with status {}", ending.status)
                         : fmt::format("crashed ({})", strsignal(ending.status)),
                     errors.empty() ? "" : ": ", errors);
}

}  // namespace

ProcessResult run_process(const Command& command) {
  const Capture output;
  const Capture errors;
  const auto arguments = pointers_to(command.arguments);
  const auto environment = environment_with(command.environment);
  const auto start = std::chrono::steady_clock::now();
  ProcessResult result;
  for (Keeper keeper({arguments.data(), environment.data(), output.fd(), errors.fd()});
       result.end == End::failed && result.failure.empty();) {
    const Keeper::Ending* ending = keeper.wait_briefly();
    result.elapsed = std::chrono::steady_clock::now() - start;
    if (ending != nullptr) {
      result.failure = describe_failure(*ending, errors);
      result.asleep = ending->asleep;
      if (result.failure.empty()) result.end = End::succeeded;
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
  result.output = output.text();
  result.errors = errors.text();
  return result;
}

}  // namespace tickbench
