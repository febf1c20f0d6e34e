#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace tickbench {

class Trial;

/// Signed nanoseconds in logarithmic buckets, true to within 1%. Recording never allocates.
class Histogram {
 public:
  void record(std::int64_t value) {
    ++counts_[value < 0 ? zero_bucket - bucket(-value) : zero_bucket + bucket(value)];
    ++samples_;
    min_ = std::min(min_, value);
    max_ = std::max(max_, value);
  }

  /// Nothing if fewer than ten samples lie above it: such a figure is mostly chance.
  std::optional<double> percentile(double percent) const;
  std::uint64_t negative_samples() const;

  /// Saves the percentiles, the extremes, the count and the cost of the clock as counters.
  void report(Trial& trial) const;

 private:
  static constexpr int exact_bits = 7;
  static constexpr std::size_t per_octave = std::size_t{1} << (exact_bits - 1);
  static constexpr std::size_t zero_bucket = 64 * per_octave;

  static std::size_t bucket(std::uint64_t magnitude) {
    const int shift = std::max(0, static_cast<int>(std::bit_width(magnitude)) - exact_bits);
    return shift * per_octave + (magnitude >> shift);
  }
  static double middle_of(std::size_t bucket);

  std::vector<std::uint64_t> counts_ = std::vector<std::uint64_t>(2 * zero_bucket);
  std::uint64_t samples_ = 0;
  std::int64_t min_ = INT64_MAX;
  std::int64_t max_ = INT64_MIN;
};

}  // namespace tickbench
