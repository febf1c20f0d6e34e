#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "workloads/catalog.hpp"

namespace tickbench::run {

/// Which rows `run` and `list` cover.
struct Selection {
  Scale scale = Scale::normal;
  std::vector<std::uint32_t> sizes;  ///< If not empty, in place of the scale's.
  std::string filter;
  std::vector<std::string> own_executables;
  std::vector<std::string> recordings;
  bool native_only = false;
  /// The program for each of runtime_names; if empty, that name on PATH.
  std::array<std::string, runtime_names.size()> runtimes;
};

struct RunRequest {
  Selection selection;
  std::string out = "tickbench-results.json";
  std::string label;
  std::optional<int> processes;
  std::optional<int> timeout_seconds;
};

}  // namespace tickbench::run
