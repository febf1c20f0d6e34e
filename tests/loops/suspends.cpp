// A stamp is never early, however many suspends fall into the first readings of the clock.
// In a suspend the processor's counter runs on and the monotonic clock stands still.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

#include <tick/clock.hpp>

namespace {

long suspends_left = 0;
long hidden_ns = 0;

long real_ns() {
  timespec time{};
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
  return time.tv_sec * std::nano::den + time.tv_nsec;
}

}  // namespace

extern "C" int clock_gettime(clockid_t /*clock*/, timespec* time) noexcept {
  if (suspends_left-- > 0) {
    const long start = real_ns();
    usleep(300);
    hidden_ns += real_ns() - start;
  }
  const long now = real_ns() - hidden_ns;
  *time = {now / std::nano::den, now % std::nano::den};
  return 0;
}

int main(int /*argc*/, char** argv) {
  suspends_left = std::atol(argv[1]);
  tick::SteadyClock clock;
  for (int count = 0; count < 100'000; ++count) {
    const tick::Instant before = tick::SteadyClock::now();
    if (clock.stamp() < before) return std::puts("a stamp was early"), 1;
  }
}
