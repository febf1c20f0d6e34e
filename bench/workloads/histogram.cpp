#include "workloads/histogram.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "workloads/machine.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

double Histogram::middle_of(std::size_t bucket) {
  const std::size_t shift = std::max<std::size_t>(bucket / kPerOctave, 1) - 1;
  const std::uint64_t lowest = (bucket - shift * kPerOctave) << shift;
  return static_cast<double>(lowest) + static_cast<double>((std::uint64_t{1} << shift) - 1) / 2;
}

std::optional<double> Histogram::percentile(double percent) const {
  constexpr std::uint64_t kFewestAbove = 10;
  const std::uint64_t rank = std::llround(static_cast<double>(samples_) * percent / 100);
  if (samples_ - rank < kFewestAbove) return std::nullopt;
  std::size_t index = 0;
  for (std::uint64_t seen = counts_[0]; seen < rank;) seen += counts_[++index];
  const double value = index < kZero ? -middle_of(kZero - index) : middle_of(index - kZero);
  return std::clamp(value, static_cast<double>(min_), static_cast<double>(max_));
}

std::uint64_t Histogram::negative_samples() const {
  return std::accumulate(counts_.begin(), counts_.begin() + kZero, std::uint64_t{0});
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
