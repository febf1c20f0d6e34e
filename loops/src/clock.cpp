#include <tick/clock.hpp>

#include <utility>

#ifdef __x86_64__
#include <cpuid.h>
#include <x86intrin.h>

namespace tick {
namespace {

using namespace std::chrono_literals;

constexpr Instant longest_extrapolation = 4us;
constexpr Instant shortest_sample = 50us;
/// The processor may read the counter a little before the instructions ahead of it have finished.
constexpr Instant reordering_allowance = 100ns;

bool counter_is_invariant() {
  static const bool invariant = [] {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) != 0 && (edx & 1U << 8) != 0;
  }();
  return invariant;
}

}  // namespace

Instant SteadyClock::anchor() noexcept {
  floor_ = anchor_ + Instant(reach_ * rate_ >> rate_shift);
  anchor_cycles_ = __rdtsc();
  const Instant time = now();
  anchor_ = time + reordering_allowance;
  if (time - sample_time_ >= shortest_sample && counter_is_invariant()) {
    measure_rate(time, anchor_cycles_);
  }
  return std::max(floor_, anchor_);
}

// A span runs from after one reading to before another, so a delay can only raise the rate. A
// counter that jumps, as on resuming from suspend, lowers it: hence the higher of two spans.
void SteadyClock::measure_rate(Instant time, std::uint64_t cycles_before) noexcept {
  if (sample_cycles_ != 0 && cycles_before > sample_cycles_ && time - sample_time_ < 60s) {
    const auto span = static_cast<std::uint64_t>((time - sample_time_).count());
    const std::uint64_t measured = (span << rate_shift) / (cycles_before - sample_cycles_) + 1;
    if (const std::uint64_t previous = std::exchange(sample_rate_, measured); previous != 0) {
      rate_ = std::max(previous, measured) * 9 / 8;
      reach_ = (static_cast<std::uint64_t>(longest_extrapolation.count()) << rate_shift) / rate_;
    }
  }
  _mm_lfence();
  sample_cycles_ = __rdtsc();
  sample_time_ = time;
}

}  // namespace tick
#endif
