// JavaScript runtimes as subjects.
#pragma once

#include <filesystem>
#include <vector>

#include "run/job.hpp"
#include "run/options.hpp"

namespace tickbench {

/// Holds the script, and whatever the runtimes write, in a private folder while it lives.
class Runtimes {
 public:
  Runtimes() = default;
  Runtimes(const Runtimes&) = delete;
  Runtimes& operator=(const Runtimes&) = delete;
  ~Runtimes();

  std::vector<Job> jobs(const Selection& selection);

 private:
  const std::filesystem::path& folder();
  Command command(std::string_view runtime, const std::string& program, const std::string& row);

  std::filesystem::path folder_;
};

}  // namespace tickbench
