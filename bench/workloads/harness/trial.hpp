// What a workload sees of the harness. Google Benchmark stays behind it, in trial.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "workloads/harness/descriptor.hpp"
#include "workloads/harness/guarantees.hpp"
#include "workloads/harness/usage.hpp"

namespace benchmark {
class State;
}

namespace tickbench {

/// One measurement of one row. An exception that leaves a workload fails the row.
class Trial {
 public:
  /// Does the work once, and says whether every task ran, in the right order.
  using Batch = std::function<bool()>;

  /// What a row's trials in one process share.
  struct Row {
    std::string workload;
    std::uint32_t size;
    bool is_traced = false;
    std::optional<double> system_calls_per_operation{};
  };

  Trial(benchmark::State& state, Row& row) : state_(state), row_(row) {}

  std::string_view workload() const { return row_.workload; }
  std::uint32_t size() const { return row_.size; }

  /// Warms up, then times batches and counts what they use. One more counts system calls.
  void time(std::uint64_t operations, const Batch& batch);
  /// Times batches from the first one on.
  void time_cold(std::uint64_t operations, const Batch& batch);
  /// In a batch: whether this one is timed.
  bool is_timing() const { return timing_; }
  /// In a batch: leaves `work` out of the time, which costs about a microsecond.
  void untimed(const std::function<void()>& work);

  void counter(const std::string& name, double value);
  void label(std::string_view text);
  /// Tracing one thread's system calls would change what the others do, so they are not counted.
  void uses_threads() { row_.is_traced = true; }
  /// For a workload that sleeps, so that its real time says little.
  void judge_by_cpu_time() { counter("cpu_timed", 1); }
  [[noreturn]] static void skip(const std::string& reason);

 private:
  void run_timed(std::uint64_t operations, const Batch& batch, bool is_warm);

  benchmark::State& state_;
  Row& row_;
  Usage untimed_usage_;
  bool timing_ = false;
  std::string label_;
};

/// How a source file was compiled.
struct Build {
  std::string_view compiler;
  bool is_optimised;
  bool has_assertions;
};

/// Not inline: each file that includes this has its own.
constexpr Build this_build{
#ifdef __clang__
    .compiler = "Clang " __clang_version__,
#else
    .compiler = "GNU " __VERSION__,
#endif
#ifdef __OPTIMIZE__
    .is_optimised = true,
#else
    .is_optimised = false,
#endif
#ifdef NDEBUG
    .has_assertions = false,
#else
    .has_assertions = true,
#endif
};

/// Registers `workload/subject/size` for each of the workload's sizes that the traits allow.
void add_row(const Descriptor& workload, std::string_view subject, void (*body)(Trial&),
             const Traits& traits = {}, Build build = this_build);

/// Saves a fact, such as a version, in the context of the results.
void add_context(const std::string& key, const std::string& value);

/// The rest of main(). Takes Google Benchmark's flags; returns 1 if a row failed, 2 for bad usage.
int run_benchmarks(int argc, char** argv);

}  // namespace tickbench
