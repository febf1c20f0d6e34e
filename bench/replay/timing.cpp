#include "replay/timing.hpp"

#include <optional>

#include "replay/recordings.hpp"
#include "workloads/harness/clocks.hpp"

namespace tickbench::replay {

void time_recording(Trial& trial, const Summary& summary, const std::function<bool(Part&)>& play) {
  Part part;
  double played_ns = 0;
  double played = 0;
  const auto play_part = [&] {
    const std::int64_t start = now_ns();
    const bool correct = play(part);
    if (trial.is_timing()) {
      played_ns += static_cast<double>(now_ns() - start);
      played += part.callbacks;
    }
    return correct;
  };

  if (summary.parts == 1) {
    open_recording(trial.workload()).read(part);
    trial.time(summary.callbacks, play_part);
  } else {
    trial.time_cold(summary.callbacks, [&] {
      std::optional<PartReader> reader;
      trial.untimed([&] { reader.emplace(open_recording(trial.workload())); });
      for (std::size_t done = 0; done < summary.parts; ++done) {
        trial.untimed([&] { reader->read(part); });
        if (!play_part()) return false;
      }
      return true;
    });
  }
  const double scheduler_ns = played_ns / played;
  const double work_ns = summary.running_ns / static_cast<double>(summary.callbacks);
  trial.counter("work_ns", work_ns);
  trial.counter("scheduler_share", scheduler_ns / (scheduler_ns + work_ns));
}

}  // namespace tickbench::replay
