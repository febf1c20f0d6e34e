// `tickbench report`. It returns its exit status, or throws on bad input.
#pragma once

#include <string>
#include <vector>

#include "report/history.hpp"

namespace tickbench::report {

struct OutputOptions {
  std::string format;  ///< Empty: taken from the extension of `path`, else text.
  std::string path;    ///< Empty: standard output.
};

struct ReportOptions {
  std::vector<std::string> files;
  std::vector<std::string> labels;
  std::string filter;
  std::string metric;
  bool answer_only = false;
  OutputOptions output;
};

int report_command(const ReportOptions& options, const FindSteps& find_steps);

}  // namespace tickbench::report
