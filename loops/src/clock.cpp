#include <tick/clock.hpp>

#ifdef __x86_64__
#include <cpuid.h>
#include <x86intrin.h>

namespace tick {
namespace {

using namespace std::chrono_literals;

constexpr Instant longest_extrapolation = 4us;
/// The processor may read the counter a little before the instructions ahead of it have finished.
constexpr Instant reordering_allowance = 100ns;

bool counter_is_invariant() {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) != 0 && (edx & 1U << 8) != 0;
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
  for (int attempt = 0; attempt < 20 && counter_is_invariant(); ++attempt) {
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

}  // namespace

Instant SteadyClock::anchor() noexcept {
  static const auto rate = static_cast<std::uint64_t>(measure_rate() * 9 / 8 * (1 << rate_shift));
  if (rate == 0) return now();
  floor_ = anchor_ + Instant(reach_ * rate_ >> rate_shift);
  if (rate_ == 0) {
    rate_ = rate;
    reach_ = (static_cast<std::uint64_t>(longest_extrapolation.count()) << rate_shift) / rate;
  }
  anchor_cycles_ = __rdtsc();
  anchor_ = now() + reordering_allowance;
  return std::max(floor_, anchor_);
}

}  // namespace tick
#endif
