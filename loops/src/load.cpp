#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <tick/detail/core/load_meter.hpp>

namespace tick {

using namespace std::chrono_literals;

// Eight buckets to each doubling. The last also takes all that is longer than an hour.
void DelayHistogram::add(Instant delay, std::uint64_t times) noexcept {
  const auto ns = static_cast<std::uint64_t>(std::max(delay, 0ns).count());
  const auto shift = static_cast<std::size_t>(std::bit_width(ns / 16));
  buckets_[std::min<std::size_t>(8 * shift + (ns >> shift), buckets_.size() - 1)] += times;
  count_ += times;
  max_ = std::max(max_, delay);
}

Instant DelayHistogram::percentile(double percent) const noexcept {
  const double wanted = std::max(1., std::ceil(percent / 100 * static_cast<double>(count_)));
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket + 1 < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (static_cast<double>(seen) < wanted) continue;
    const std::size_t shift = std::max<std::size_t>(bucket / 8, 1) - 1;
    return std::min(max_, Instant(((bucket - 8 * shift + 1) << shift) - 1));
  }
  return max_;
}

// A sample falls on each whole millisecond of the time measured.
void detail::LoadMeter::worked_until(Instant now) noexcept {
  const Instant start = load_.busy + load_.idle;
  const Instant end = start + (now - std::exchange(last_, now));
  for (Instant sample = std::chrono::ceil<std::chrono::milliseconds>(start); sample < end;
       sample += 1ms) {
    load_.delay.add(end - sample);
  }
  load_.busy += end - start;
}

void detail::LoadMeter::slept_until(Instant now) noexcept {
  load_.idle += now - std::exchange(last_, now);
  const auto samples = std::chrono::ceil<std::chrono::milliseconds>(load_.busy + load_.idle);
  load_.delay.add(0ns, static_cast<std::uint64_t>(samples.count()) - load_.delay.count());
}

}  // namespace tick
