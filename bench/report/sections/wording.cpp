// How subjects, standings and workloads are put into words, in every section alike.
#include <fmt/format.h>

#include "report/sections/sections.hpp"

namespace tickbench::report {
namespace {

std::string_view meaning_of(Sizes sizes) {
  switch (sizes) {
    case Sizes::batch:
    case Sizes::few_batches:
    case Sizes::turns:
      return "the operations in a batch";
    case Sizes::single:
      return "always 1";
    case Sizes::producers:
      return "the threads that post";
    case Sizes::round_trips:
      return "the round trips";
    case Sizes::connections:
      return "the open connections";
    case Sizes::concurrent_timers:
    case Sizes::busy_timers:
      return "the timers that wait at once";
    case Sizes::posts_per_second:
      return "the posts a second";
    case Sizes::chain_length:
      return "the timers in the chain";
    case Sizes::pending:
      return "how many are pending";
    case Sizes::large_burst:
      return "the ticks in the burst";
    case Sizes::work_between:
      return "the nanoseconds of work between operations";
    case Sizes::task_work:
      return "the steps of work in a task";
    case Sizes::capacity:
      return "the posts that may wait";
  }
  return "";
}

}  // namespace

std::string explanation_of(const Workload& workload) {
  const Descriptor* about = workload.descriptor;
  std::string text;
  if (about != nullptr) {
    text = fmt::format("{}. ", about->what);
    if (about->what.find("size") == std::string_view::npos) {
      text += fmt::format("The size is {}. ", meaning_of(about->sizes));
    }
  } else if (workload.is_replay()) {
    text = "What a recorded program scheduled. The size is always 1. ";
  } else if (workload.kind == WorkloadKind::load) {
    text = "The wait of a task under load. The size is a percentage of the subject's capacity. ";
  } else {
    text = "Not a workload of this tickbench; its author knows what it and its size mean. ";
  }
  return about != nullptr ? fmt::format("{}In {}; lower is better.", text, about->unit)
                          : text + "Lower is better.";
}

std::string marked_subject(const Contestant& entry) {
  return entry.subject + (entry.is_weaker() ? "*" : "") +
         (entry.role == Role::runtime ? " (JS)" : "");
}

std::string short_subject(const Contestant& entry) {
  return entry.subject.substr(entry.role == Role::choice ? std::string_view("tick.").size() : 0);
}

std::string design_name(const Contestant& entry, Api api) {
  if (entry.role != Role::choice) return entry.subject;
  if (entry.family == family_of(Api::jobs)) return std::string(entry.choice) + " jobs";
  return entry.is_loop() && api != Api::queue ? "default" : std::string(entry.choice);
}

Cell against_yardstick(const Contest& contest, const Contestant& entry, bool is_size) {
  const Contestant* other = contest.yardstick();
  if (other == &entry) return {};
  Cell cell = standing_cell(standing(&entry, other), is_size);
  if (cell.tone == Tone::good && other->role == Role::runtime) cell.tone = Tone::muted;
  return cell;
}

}  // namespace tickbench::report
