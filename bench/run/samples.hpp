// Merges what many processes printed into one Google Benchmark result file.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "run/job.hpp"

namespace tickbench::run {

class Samples {
 public:
  /// Starts with a row for each job that is skipped. The jobs must outlive this.
  explicit Samples(const std::vector<Job>& jobs);
  ~Samples();

  /// Adds the row that the process printed, or a failed one that says why there is none.
  /// Returns whether the job is worth sampling again.
  bool add(std::size_t job, const ProcessResult& process);
  void add_failure(std::size_t job, const std::string& message);
  void set_context(const std::string& key, const std::string& value);

  bool any_failed() const;
  std::size_t processes() const;
  /// Rows are in the jobs' order. The host's name and the executables' paths are left out.
  std::string to_json() const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace tickbench::run
