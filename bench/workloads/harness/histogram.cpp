#include "workloads/harness/histogram.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "workloads/harness/clocks.hpp"
#include "workloads/harness/trial.hpp"

namespace tickbench {

double Histogram::middle_of(std::size_t bucket) {
  const std::size_t shift = std::max<std::size_t>(bucket / per_octave, 1) - 1;
  const std::uint64_t lowest = (bucket - shift * per_octave) << shift;
  return static_cast<double>(lowest) + static_cast<double>((std::uint64_t{1} << shift) - 1) / 2;
}

std::optional<double> Histogram::percentile(double percent) const {
  constexpr std::uint64_t fewest_above = 10;
  const std::uint64_t rank = std::llround(static_cast<double>(samples_) * percent / 100);
  if (samples_ - rank < fewest_above) return std::nullopt;
  std::size_t index = 0;
  for (std::uint64_t seen = counts_[0]; seen < rank;) seen += counts_[++index];
  const double value =
      index < zero_bucket ? -middle_of(zero_bucket - index) : middle_of(index - zero_bucket);
  return std::clamp(value, static_cast<double>(min_), static_cast<double>(max_));
}

std::uint64_t Histogram::negative_samples() const {
  return std::accumulate(counts_.begin(), counts_.begin() + zero_bucket, std::uint64_t{0});
}

void Histogram::report(Trial& trial) const {
  for (const auto& [name, percent] :
       {std::pair{"p50_ns", 50.0}, {"p90_ns", 90.0}, {"p99_ns", 99.0}, {"p999_ns", 99.9}}) {
    if (const auto value = percentile(percent)) trial.counter(name, *value);
  }
  trial.counter("min_ns", static_cast<double>(min_));
  trial.counter("max_ns", static_cast<double>(max_));
  trial.counter("samples", static_cast<double>(samples_));
  trial.counter("clock_ns", clock_cost_ns());
}

}  // namespace tickbench
