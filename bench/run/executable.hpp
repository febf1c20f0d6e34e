// The one driver of Google Benchmark executables: ours, the native peers' and users' own.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "run/measurement.hpp"

namespace tickbench::run {

/// How one process is run.
struct Sampling {
  int repetitions = 1;
  double min_time_seconds;
  Seconds time_limit;
};

class Executable {
 public:
  explicit Executable(std::string path, std::vector<std::string> environment = {},
                      std::vector<std::string> arguments = {})
      : path_(std::move(path)),
        environment_(std::move(environment)),
        arguments_(std::move(arguments)) {}

  /// The names of its benchmarks, whatever else it prints. Throws if it names none.
  std::vector<std::string> benchmarks() const;
  /// The same for a program of ours, which prints nothing else; this takes half the time.
  std::vector<std::string> listed_lines() const;

  /// The results come in a file, where nothing that the program prints can get among them.
  Measurement measure(std::span<const std::string> names, const Sampling& sampling) const;

 private:
  std::vector<std::string> command_with(std::initializer_list<std::string> flags) const;
  ProcessResult list(const std::string& filter) const;
  std::pair<ProcessResult, std::string> run(const std::string& filter, const Sampling&) const;
  std::optional<std::string> benchmark_ending(const std::string& line) const;

  std::string path_;
  std::vector<std::string> environment_, arguments_;
};

/// The regular expression that matches exactly these benchmarks.
std::string exact_filter(std::span<const std::string> names);

/// The lines of a program's list of benchmarks. Throws if it failed, or printed none.
std::vector<std::string> lines_of_listing(const ProcessResult& listing, const std::string& program);

}  // namespace tickbench::run
