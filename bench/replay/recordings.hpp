// The recordings that an executable can play: the shipped ones, and those that `run` names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "replay/plan.hpp"

namespace tickbench::replay {

inline constexpr std::string_view workload_prefix = "replay_";

constexpr bool is_replay(std::string_view workload) {
  return workload.starts_with(workload_prefix);
}

/// With 0, 1, 2, ... appended, the variables that each hold `workload/path`.
inline constexpr std::string_view recording_variable = "TICKBENCH_REPLAY_";

/// The workloads that those variables add. One with a shipped recording's name takes its place.
std::vector<std::string> added_workloads();

PartReader open_recording(std::string_view workload);

}  // namespace tickbench::replay
