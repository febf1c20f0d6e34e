// Runs a loop inside a program's own poll(2) loop, which sleeps whenever neither has work.
// It copies its input to its output a tenth of a second late, and ends with the input.
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <string>

#include <tick/node_loop.hpp>

using namespace std::chrono_literals;

namespace {

int timeout_ms(tick::NodeLoop<>& loop) {
  const std::optional<tick::Instant> due = loop.next_deadline();
  if (!due) return -1;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(*due - loop.clock().now());
  return static_cast<int>(std::clamp<std::chrono::milliseconds>(left, 0ms, 1h).count());
}

}  // namespace

int main() {
  tick::NodeLoop<> loop;
  std::array<pollfd, 2> waited{{{STDIN_FILENO, POLLIN, 0}, {loop.poll_descriptor(), POLLIN, 0}}};
  pollfd& input = waited[0];
  int wake_ups = 0;
  for (; input.fd >= 0 || loop.alive(); ++wake_ups) {
    if (poll(waited.data(), waited.size(), timeout_ms(loop)) > 0 && input.revents != 0) {
      std::string text(4096, '\0');
      text.resize(std::max<ssize_t>(read(input.fd, text.data(), text.size()), 0));
      if (text.empty()) input.fd = -1;
      loop.sleep(100ms).then([text] { std::fwrite(text.data(), 1, text.size(), stdout); });
    }
    loop.run_for(0ms);
  }
  std::printf("woke %d times\n", wake_ups);
}
