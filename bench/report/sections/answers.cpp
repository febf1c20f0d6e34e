#include <fmt/format.h>

#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"

namespace tickbench::report {
namespace {

std::string subject_of(const Contestant* entry) { return entry ? entry->subject : ""; }

std::optional<double> figure_of(const Contestant* entry) {
  return entry ? std::optional(entry->figure) : std::nullopt;
}

std::string pick_name(const Contestant& entry) {
  return entry.subject.substr(entry.role != Role::choice ? 0 : std::string_view("tick.").size());
}

// The table has one size of each workload, which must not hide a loss at another.
std::string losses(const Suite& suite) {
  std::string list;
  for (const Workload& workload : suite.workloads) {
    const auto worst = workload.worst();
    if (workload.kind != WorkloadKind::throughput || !worst || worst->advantage >= 1) continue;
    list += fmt::format("{}{} at {} ({})", list.empty() ? "" : ", ", workload.name,
                        format_count(worst->size), advantage_cell(worst->advantage).text);
  }
  return list;
}

Section picks(const Suite& suite) {
  Section section("picks", "What to pick", "lrlrrlrr",
                  {"workload",
                   {"size", Tone::muted},
                   "pick",
                   "ns/op",
                   "spread",
                   "best peer",
                   {"ns/op", Tone::muted},
                   "pick is"});
  for (const Workload& workload : suite.workloads) {
    const auto& [size, contest] = workload.headline();
    const Contestant* pick = contest.pick();
    if (workload.kind != WorkloadKind::throughput || pick == nullptr) continue;
    const Contestant* rival = contest.rival();
    section.rows.push_back({workload.name,
                            format_count(size),
                            pick_name(*pick),
                            format_number(pick->figure),
                            {format_spread(pick->spread), Tone::muted},
                            rival ? Cell(rival->subject) : Cell("none", Tone::muted),
                            format_number(figure_of(rival)),
                            advantage_cell(advantage(pick, rival))});
  }
  if (const std::string list = losses(suite); !list.empty()) {
    section.notes.emplace_back("At its worst size, node.ring is behind on " + list + ".",
                               Tone::bad);
  }
  section.notes.emplace_back(
      "The pick is the default, node.ring, unless another loop, or another choice for the "
      "workload's API, leads by more than 10% and more than the spread. The best peer is the "
      "fastest with the same guarantees.",
      Tone::muted);
  return section;
}

Section latency(const Suite& suite) {
  Section section(
      "latency", "Latency", "lrrrrrrlrr",
      {"workload", "size", "p50", "p99", "p99.9", "max", "clock", "best peer", "p50", "p99"});
  for (const Workload& workload : suite.workloads) {
    if (workload.kind != WorkloadKind::latency && workload.kind != WorkloadKind::load) continue;
    const auto& [size, contest] = workload.headline();
    const Contestant* ours = contest.find(default_subject);
    if (ours == nullptr) ours = contest.pick();
    if (ours == nullptr) continue;
    const Contestant* rival = contest.rival();
    const auto time = [](const Contestant* entry, std::string_view counter) {
      return entry ? format_time(entry->benchmark->counter(counter)) : "";
    };
    section.rows.push_back(
        {workload.name + (ours->subject == default_subject ? "" : " (" + pick_name(*ours) + ")"),
         format_count(size), time(ours, "p50_ns"), time(ours, "p99_ns"), time(ours, "p999_ns"),
         time(ours, "max_ns"), time(ours, "clock_ns"), subject_of(rival), time(rival, "p50_ns"),
         time(rival, "p99_ns")});
  }
  section.notes.emplace_back(
      "For node.ring, from scheduling to running; for a timer, from its deadline. Clock is the "
      "cost of reading it. A percentile "
      "with too few samples above it is left out.",
      Tone::muted);
  return section;
}

Section memory(const Suite& suite) {
  Section section("memory", "Memory", "lrlrlrr",
                  {"workload", "size", "pick", "bytes", "best peer", "bytes", "ours is"});
  for (const Workload& workload : suite.workloads) {
    const auto& [size, contest] = workload.headline();
    const Contestant* pick = contest.pick();
    if (workload.kind != WorkloadKind::memory || pick == nullptr) continue;
    const Contestant* rival = contest.rival();
    section.rows.push_back({workload.name, format_count(size), pick_name(*pick),
                            format_bytes(pick->figure), subject_of(rival),
                            format_bytes(figure_of(rival)),
                            advantage_cell(advantage(pick, rival), "smaller", "larger")});
  }
  return section;
}

}  // namespace

Cell advantage_cell(std::optional<double> ratio, const char* better, const char* worse) {
  if (!ratio) return {};
  if (*ratio >= 1) return {fmt::format("{} {}", format_ratio(ratio), better), Tone::good};
  return {fmt::format("{} {}", format_ratio(1 / *ratio), worse), Tone::bad};
}

Document answer_sections(const Suite& suite) {
  Document document;
  document.add(picks(suite));
  document.add(choice_sections(suite));
  for (const Workload& workload : suite.workloads) {
    if (workload.kind == WorkloadKind::clamp) document.add(detail_section(workload));
  }
  document.add(latency(suite));
  document.add(memory(suite));
  return document;
}

}  // namespace tickbench::report
