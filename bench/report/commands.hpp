// `tickbench report` and `tickbench compare`. Each returns its exit status, or throws on bad input.
#pragma once

#include <string>
#include <vector>

namespace tickbench {

struct OutputOptions {
  std::string format;  ///< Empty: taken from the extension of `path`, else text.
  std::string path;    ///< Empty: standard output.
};

struct ReportOptions {
  std::vector<std::string> files;
  std::string filter;
  OutputOptions output;
};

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
  OutputOptions output;
};

int report_command(const ReportOptions& options);
int compare_command(const CompareOptions& options);

}  // namespace tickbench
