#include <tick/clock.hpp>

#include <fstream>
#include <string>

#ifdef __x86_64__
#include <x86intrin.h>
#endif

namespace tick {
namespace {

using namespace std::chrono_literals;

/// The processor may read the counter a little before the instructions ahead of it have finished.
constexpr Instant reordering_allowance = 100ns;
constexpr std::uint64_t longest_reading_ns = 500;
/// In cycles. An anchor this old is never used.
constexpr std::uint64_t long_ago = std::uint64_t{1} << 62;

#ifdef __x86_64__
/// The kernel has seen that the counter is steady, and the same on every core.
bool kernel_trusts_counter() {
  std::string source;
  std::ifstream("/sys/devices/system/clocksource/clocksource0/current_clocksource") >> source;
  return source == "tsc";
}

std::uint64_t cycles_now() {
  _mm_lfence();
  const std::uint64_t cycles = __rdtsc();
  _mm_lfence();
  return cycles;
}

/// Nanoseconds a cycle, or 0 if that cannot be told. The counter may run through a suspend while
/// the clock stands still, so only a span far too short to hold one is believed.
double measure_rate() {
  constexpr Instant span = 20us;
  constexpr std::uint64_t most_cycles = 200'000;
  for (int attempt = 0; attempt < 20; ++attempt) {
    const std::uint64_t outer_start = cycles_now();
    const Instant start = SteadyClock::now();
    const std::uint64_t inner_start = cycles_now();
    std::uint64_t inner = 0;
    Instant time{};
    while (time < span && inner < most_cycles) {
      inner = cycles_now() - inner_start;
      time = SteadyClock::now() - start;
    }
    const std::uint64_t outer = cycles_now() - outer_start;
    if (outer < most_cycles && outer - inner < inner / 32) {
      return static_cast<double>(time.count()) / static_cast<double>(inner);
    }
  }
  return 0;
}

std::uint64_t high_rate() noexcept try {
  const double rate = kernel_trusts_counter() ? measure_rate() * 9 / 8 : 0;
  return rate < 1 ? static_cast<std::uint64_t>(rate * 0x1p64) : 0;
} catch (const std::bad_alloc&) {
  return 0;
}
#else
std::uint64_t high_rate() noexcept { return 0; }
#endif

}  // namespace

SteadyClock::SteadyClock() noexcept {
  static const std::uint64_t rate = high_rate();
  rate_ = rate;
  anchor_cycles_ = counter() - long_ago;
}

Instant SteadyClock::anchor() noexcept {
  const std::uint64_t before = counter();
  const Instant time = now();
  const std::uint64_t after = counter();
  // A clock that outruns the stamps means that the counter has stopped or slowed since it was
  // timed.
  const auto passed = static_cast<std::uint64_t>(std::max(time - anchor_, 0ns).count());
  if (anchor_ != 0ns && passed > elapsed_at(after)) rate_ = 0;
  anchor_cycles_ = before;
  // Every stamp from here would be late by as much as this reading was held up.
  if (elapsed_at(after) > longest_reading_ns) anchor_cycles_ -= long_ago;
  return anchor_ = time + reordering_allowance;
}

}  // namespace tick
