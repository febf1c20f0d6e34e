#pragma once

#include <functional>

#include "replay/plan.hpp"
#include "workloads/harness/trial.hpp"

namespace tickbench::replay {

/// Times `play` on every part of the trial's recording, but not the reading, and adds the counters.
void time_recording(Trial& trial, const Summary& summary, const std::function<bool(Part&)>& play);

}  // namespace tickbench::replay
