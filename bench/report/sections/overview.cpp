// A row for each workload, at its headline size.
#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"

namespace tickbench::report {
namespace {

Section picks(const Suite& suite, WorkloadKind kind) {
  const bool is_memory = kind == WorkloadKind::memory;
  const auto format = is_memory ? format_bytes : format_number;
  const std::string unit = is_memory ? "bytes" : "ns/op";
  Section section(is_memory ? "memory" : "picks", is_memory ? "Memory" : "Throughput", "lrlrrlrr",
                  {"workload",
                   {"size", Tone::muted},
                   "pick",
                   unit,
                   "spread",
                   "best peer",
                   {"peer's " + unit, Tone::muted},
                   "pick is"});
  for (const Workload& workload : suite.workloads) {
    const auto& [size, contest] = workload.headline();
    const Contestant* pick = contest.pick();
    if (workload.kind != kind || pick == nullptr) continue;
    const Contestant* other = contest.yardstick();
    section.rows.push_back({workload.name,
                            format_count(size),
                            short_subject(*pick),
                            format(pick->figure.value),
                            {format_spread(pick->figure.spread), Tone::muted},
                            other ? Cell(marked_subject(*other)) : Cell("none", Tone::muted),
                            other ? format(other->figure.value) : "",
                            against_yardstick(contest, *pick, is_memory)});
  }
  if (is_memory) return section;
  section.notes.emplace_back(
      "Lower is better. The pick is the default unless another design leads by more than 10% and "
      "more than the noise; loops differ in order, so it never changes the loop. The best peer is "
      "the fastest native one with the same guarantees. Level means within 5% or the spreads. "
      "(JS) marks a JavaScript engine or a browser, which does more than C++ and is only context.",
      Tone::muted);
  return section;
}

Section latency(const Suite& suite) {
  Section section("latency", "Latency", "lrrrrrrlrrr",
                  {"workload", "size", "p50", "p99", "p99.9", "max", "clock", "best peer",
                   "peer's p50", "peer's p99", "our p50 is"});
  for (const Workload& workload : suite.workloads) {
    const auto& [size, contest] = workload.headline();
    const Contestant* ours = contest.usual() != nullptr ? contest.usual() : contest.pick();
    if (!workload.is_latency() || ours == nullptr) continue;
    const Contestant* other = contest.yardstick();
    const auto time = [](const Contestant* entry, std::string_view counter) {
      return entry ? format_time(entry->benchmark->counter(counter)) : "";
    };
    section.rows.push_back(
        {workload.name +
             (ours->subject == default_subject ? "" : " (" + short_subject(*ours) + ")"),
         format_count(size), time(ours, "p50_ns"), time(ours, "p99_ns"), time(ours, "p999_ns"),
         time(ours, "max_ns"), time(ours, "clock_ns"), other ? marked_subject(*other) : "",
         time(other, "p50_ns"), time(other, "p99_ns"), against_yardstick(contest, *ours)});
  }
  section.notes.emplace_back(
      "For node.ring, from scheduling to running; for a timer, from its deadline. Clock is the "
      "cost of reading it. A percentile with too few samples above it is left out.",
      Tone::muted);
  return section;
}

}  // namespace

Document overview_sections(const Suite& suite) {
  Document document;
  document.add(picks(suite, WorkloadKind::throughput));
  document.add(choice_sections(suite));
  for (const Workload& workload : suite.workloads) {
    if (workload.kind == WorkloadKind::clamp) document.add(detail_section(workload));
  }
  document.add(latency(suite));
  document.add(picks(suite, WorkloadKind::memory));
  return document;
}

}  // namespace tickbench::report
