#include "workloads/harness/guarantees.hpp"

namespace tickbench {

std::optional<std::string> shortfall(const Traits& subject, const Descriptor& workload,
                                     std::uint32_t size) {
  if (workload.sizes == Sizes::producers && size > subject.producers) return std::nullopt;
  std::string reasons;
  const auto add = [&reasons](bool holds, std::string_view reason) {
    if (holds && !reason.empty()) reasons.append(reasons.empty() ? "" : ", and ").append(reason);
  };
  add(workload.api == Api::queue, subject.weaker_order);
  add(workload.api == Api::jobs && subject.inline_jobs, "continuations skip the queue");
  if (workload.relies_on_clock()) {
    add(subject.cached_clock, "cached clock, so timers can fire early");
    add(true, subject.weaker_timing);
  }
  if (workload.api == Api::inbox) {
    const std::string bound = std::to_string(subject.bound);
    if (workload.sizes == Sizes::capacity) {
      add(subject.bound != unlimited && subject.bound > size, "lets " + bound + " tasks wait");
    } else {
      add(subject.bound != unlimited, "holds only " + bound + " tasks");
    }
    add(subject.producers != unlimited,
        subject.producers == 1 ? "one producer only"
                               : std::to_string(subject.producers) + " producers only");
    add(subject.unordered_posts && workload.sizes == Sizes::producers && size > 1,
        "may reorder a producer's posts");
    add(subject.never_sleeps, "never sleeps, so it burns a core while idle");
    add(true, subject.weaker_waiting);
  }
  return reasons;
}

}  // namespace tickbench
