// JavaScript runtimes as subjects.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "run/job.hpp"
#include "run/request.hpp"
#include "support/temporary_folder.hpp"

namespace tickbench::run {

/// How a runtime is set up for one row.
struct Tuning {
  int warm_up_ms = 40;
  bool large_young_heap = false;
};

/// Holds the script, and whatever the runtimes write, in a private folder. It must outlive its
/// jobs.
class Runtimes {
 public:
  std::vector<Job> jobs(const Selection& selection);

 private:
  const std::filesystem::path& folder();
  Command command(std::string_view runtime, const std::string& program, const std::string& row,
                  Tuning tuning);

  std::optional<TemporaryFolder> folder_;
};

}  // namespace tickbench::run
