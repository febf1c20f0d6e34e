#pragma once

#include <string>
#include <vector>

#include "report/command.hpp"

namespace tickbench::compare {

/// How the processes of an executable are run.
struct SamplingOptions {
  int repetitions = 7;
  double min_time_seconds = 0.0005;
  double long_run_seconds = 0.15;  ///< 0 for none.
  double time_limit_seconds = 300;
};

inline constexpr int most_processes = 1000;

struct CompareOptions {
  std::string invoked_as = "tickbench";
  std::string before, after;
  std::vector<std::string> subjects, own_executables;  ///< Each has two, or none.
  std::vector<std::string> arguments;                  ///< For both programs.
  std::vector<std::string> labels;
  std::string metric;  ///< Empty for every figure whose better way is known.
  std::string filter;
  double threshold_percent = 5;
  bool fail_on_unconfirmed = false;
  int processes = 10;
  SamplingOptions sampling;
  bool self_check = false;
  int trials = 10;
  report::OutputOptions output;
};

}  // namespace tickbench::compare
