// What a workload sees of the harness. Google Benchmark stays behind it, in trial.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "workloads/harness/descriptor.hpp"

namespace benchmark {
class State;
}

namespace tickbench {

/// One measurement of one row. An exception that leaves a workload fails the row.
class Trial {
 public:
  /// Does the work once, and says whether every task ran, in the right order.
  using Batch = std::function<bool()>;

  Trial(benchmark::State& state, std::string_view workload, std::uint32_t size)
      : state_(state), workload_(workload), size_(size) {}

  std::string_view workload() const { return workload_; }
  std::uint32_t size() const { return size_; }

  /// Warms up, then times batches and counts their heap allocations.
  void time(std::uint64_t operations, const Batch& batch);
  /// Times batches from the first one on.
  void time_cold(std::uint64_t operations, const Batch& batch);
  /// In a batch: false while it is a warm-up.
  bool is_timing() const { return timing_; }
  /// In a batch: leaves `work` out of the time, which costs about a microsecond.
  void untimed(const std::function<void()>& work);

  void counter(const std::string& name, double value);
  void label(std::string_view text);
  /// Marks the row as guaranteeing less than ours, unless `reason` is empty.
  void weaker(std::string_view reason);
  /// For a workload that sleeps, so that its real time says little.
  void judge_by_cpu_time() { counter("cpu_timed", 1); }
  [[noreturn]] static void skip(const std::string& reason);

 private:
  benchmark::State& state_;
  std::string_view workload_;
  std::uint32_t size_;
  bool timing_ = false;
  std::string label_;
};

/// Registers `workload/subject/size` for each of the workload's sizes.
void add_row(const Descriptor& workload, std::string_view subject, void (*body)(Trial&));

/// Saves a fact, such as a version, in the context of the results.
void add_context(const std::string& key, const std::string& value);

/// The rest of main(). Takes Google Benchmark's flags; returns 1 if a row failed, 2 for bad usage.
int run_benchmarks(int argc, char** argv);

}  // namespace tickbench
