// What one process gave.
#pragma once

#include <span>
#include <string>

#include "results/result_file.hpp"
#include "support/process.hpp"

namespace tickbench::run {

struct Measurement {
  /// Has each benchmark that was asked for, as failed if need be, and no other.
  results::ResultFile results;
  ProcessResult process;
  /// Whether the process crashed, hung or wrote no result, which fails all of its benchmarks.
  bool is_lost = false;
  double min_time_seconds = 0;  ///< What each repetition was asked to last, if anything.

  bool was_interrupted() const { return process.end == ProcessResult::End::interrupted; }
};

/// `text` is the result that the process wrote when it was asked for `names`.
Measurement read_measurement(ProcessResult process, std::string text,
                             std::span<const std::string> names);

results::Benchmark failed_benchmark(const std::string& name, std::string message);

}  // namespace tickbench::run
