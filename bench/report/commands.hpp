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

struct CompareOptions {
  std::string before, after;
  std::string filter;
  double threshold_percent = 5;
  bool fail_on_unconfirmed = false;
  int processes = 10;
  double min_time_seconds = 0.001;
  double time_limit_seconds = 300;
  bool self_check = false;
  int trials = 10;
  OutputOptions output;
};

int report_command(const ReportOptions& options);
int compare_command(const CompareOptions& options);

}  // namespace tickbench
