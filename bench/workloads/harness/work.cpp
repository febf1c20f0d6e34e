#include "workloads/harness/work.hpp"

#include <algorithm>
#include <vector>

#include "workloads/harness/allocations.hpp"
#include "workloads/harness/shared_constants.hpp"

namespace tickbench {

using workloads::program_batch;

// One aligned copy: where an inlined one happens to lie changes its time threefold.
[[gnu::aligned(64)]] void compute(std::uint32_t steps) {
  std::uint64_t value = steps;
  for (; steps > 0; --steps) {
    value = value * value + 1;
    asm volatile("" : "+r"(value));
  }
}

void time_net(Trial& trial, std::uint64_t operations,
              const std::function<bool(std::int64_t& net_ns)>& batch) {
  std::vector<std::int64_t> samples;
  trial.time(operations, [&] {
    std::int64_t net_ns = 0;
    const bool correct = batch(net_ns);
    const UncountedAllocations ours;
    if (trial.is_timing()) samples.push_back(net_ns);
    return correct;
  });
  const auto middle = samples.begin() + std::ssize(samples) / 2;
  std::ranges::nth_element(samples, middle);
  trial.counter("scheduler_ns",
                std::max(0.0, static_cast<double>(*middle) / static_cast<double>(operations)));
}

SpacedWork::SpacedWork(std::uint32_t length_ns) : length_ns_(length_ns), pieces_(program_batch) {
  const std::int64_t most_ns = std::chrono::nanoseconds(workloads::work_per_batch).count();
  if (length_ns != 0) pieces_ = std::clamp<std::int64_t>(most_ns / length_ns, 2, program_batch);
}

// The gap between the halves is empty, so it is what reading the clock adds to the gap between
// two pieces.
void SpacedWork::work() {
  const auto half = [length = length_ns_ / 2](std::int64_t start) {
    std::int64_t now = 0;
    do {
      now = now_ns();
    } while (now < start + length);
    return now;
  };
  const std::int64_t start = now_ns();
  const std::int64_t paused = half(start);
  const std::int64_t resumed = now_ns();
  if (last_end_ns_ != 0) between_ns_ += (start - last_end_ns_) - (resumed - paused);
  last_end_ns_ = half(resumed);
}

void SpacedWork::time(Trial& trial, const Trial::Batch& batch) {
  time_net(trial, pieces_, [&](std::int64_t& net_ns) {
    between_ns_ = last_end_ns_ = 0;
    const std::int64_t start = now_ns();
    const bool correct = batch();
    net_ns = length_ns_ == 0 ? now_ns() - start : between_ns_ * pieces_ / (pieces_ - 1);
    return correct;
  });
}

}  // namespace tickbench
