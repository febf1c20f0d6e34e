// `tickbench report`. It returns its exit status, or throws on bad input.
#pragma once

#include <string>
#include <vector>

namespace tickbench::report {

struct OutputOptions {
  std::string format;  ///< Empty: taken from the extension of `path`, else text.
  std::string path;    ///< Empty: standard output.
};

struct ReportOptions {
  std::vector<std::string> files;
  std::string filter;
  OutputOptions output;
};

int report_command(const ReportOptions& options);

}  // namespace tickbench::report
