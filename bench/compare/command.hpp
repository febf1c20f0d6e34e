// `tickbench compare`. It returns its exit status, or throws on bad input.
#pragma once

#include <string>

#include "report/command.hpp"

namespace tickbench::compare {

/// How one process of a Google Benchmark executable is run. A tickbench build knows its own way.
struct SamplingOptions {
  int repetitions = 7;
  double min_time_seconds = 0.001;
  double time_limit_seconds = 300;
};

struct CompareOptions {
  std::string before, after;
  std::string filter;
  double threshold_percent = 5;
  bool fail_on_unconfirmed = false;
  int processes = 10;
  SamplingOptions sampling;
  bool self_check = false;
  int trials = 10;
  report::OutputOptions output;
};

int compare_command(const CompareOptions& options);

}  // namespace tickbench::compare
