#include "cli/surroundings.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <new>
#include <system_error>

#include "support/escape.hpp"
#include "support/temporary_folder.hpp"

namespace tickbench::cli {
namespace {

constexpr const char* out_of_memory = "tickbench: out of memory\n";

// Unwinding is no way out: destroying a JSON tree allocates, and would abort.
[[noreturn]] void exit_out_of_memory() {
  std::fputs(out_of_memory, stderr);
  std::set_new_handler([] { _exit(bad_usage_status); });
  TemporaryFolder::remove_every_one();
  _exit(bad_usage_status);
}

}  // namespace

void prepare_surroundings() {
  // Keeps the next file that we open from becoming a standard stream. Using one still fails.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/", O_PATH);
  }
  // The write then fails, and destructors run. Unlike SIG_IGN, a handler is not inherited by exec.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
  std::set_new_handler(exit_out_of_memory);
}

void flush_standard_output() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot write standard output");
}

int report_current_exception() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    std::fputs(out_of_memory, stderr);
  } catch (const std::exception& error) {
    // A reader such as `head` has seen enough. That needs no message.
    const auto* system = dynamic_cast<const std::system_error*>(&error);
    if (system != nullptr && system->code() == std::errc::broken_pipe) return 128 + SIGPIPE;
    std::fprintf(stderr, "tickbench: %s\n", escape_terminal(error.what()).c_str());
  }
  return bad_usage_status;
}

}  // namespace tickbench::cli
