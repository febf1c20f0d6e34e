#include "report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

namespace tickbench::report {
namespace {

struct ApiWorkloads {
  std::string_view title;
  std::array<std::string_view, 3> throughput;  // The first that the run has.
  std::string_view latency;
};

constexpr std::array<ApiWorkloads, 5> apis = {{
    {"nextTick", {"next_tick_burst", "next_tick_chain", "next_tick_single"}, "next_tick_latency"},
    {"then", {"then_chain", "then_fanout", "then_single"}, "then_latency"},
    {"setImmediate",
     {"immediate_burst", "immediate_chain", "immediate_single"},
     "immediate_latency"},
    {"timers", {"timer_fire", "timer_cancel", "timer_spaced"}, "timer_lateness"},
    {"posts", {"post", "post_bounded", "ping_pong"}, "post_latency"},
}};

Quoted quote(const Workload* workload) {
  if (workload == nullptr) return {};
  const auto& [size, contest] = workload->headline();
  return {workload, size, &contest};
}

void add_finding(std::vector<ApiFinding>& findings, std::string_view title, Quoted throughput,
                 Quoted latency) {
  const Contest* contest = throughput.contest != nullptr ? throughput.contest : latency.contest;
  const Contestant* pick = contest != nullptr ? contest->pick() : nullptr;
  if (pick == nullptr) return;
  std::vector<const Contestant*> designs = contest->candidates();
  std::ranges::stable_sort(designs, {}, [&, usual = contest->usual()](const Contestant* entry) {
    return std::tuple(entry != pick, entry != usual, entry->role != Role::own, entry->figure.value);
  });
  findings.push_back({title, throughput, latency, pick, std::move(designs)});
}

template <std::invocable<const Contestant&> FigureOf>
void add_loss(std::vector<Loss>& losses, const Workload& workload, double size,
              std::string_view figure_name, FigureOf judged_by) {
  const Contest& contest = workload.by_size.at(size);
  const Contestant* usual = contest.usual();
  if (usual == nullptr) return;
  const Figure ours = judged_by(*usual);
  std::optional<Loss> worst;
  for (const Contestant& entry : contest.entries) {
    if (entry.is_ours() || !entry.is_fair()) continue;
    const Figure theirs = judged_by(entry);
    const auto standing = standing_of(ours, theirs);
    if (!standing || standing->rank != Standing::Rank::behind) continue;
    if (worst && worst->theirs <= theirs.value) continue;
    worst = {&workload, size, figure_name, ours.value, theirs.value, &entry, *standing};
  }
  if (worst) losses.push_back(*worst);
}

Figure tail_of(const Contestant& entry) {
  return figure_of(entry.benchmark->readings("p99_ns"), *entry.benchmark);
}

std::string sized_name(const Workload& workload, double size) {
  return size == 1 && workload.by_size.size() == 1 ? workload.name
                                                   : fmt::format("{}/{:.0f}", workload.name, size);
}

}  // namespace

std::string Quoted::name() const { return workload != nullptr ? sized_name(*workload, size) : ""; }

std::string Loss::name() const {
  return fmt::format("{}{}{}", sized_name(*workload, size), figure_name.empty() ? "" : " ",
                     figure_name);
}

std::vector<ApiFinding> api_findings(const Suite& suite) {
  std::vector<ApiFinding> findings;
  for (const ApiWorkloads& api : apis) {
    const Workload* throughput = nullptr;
    for (const std::string_view name : api.throughput) {
      if (throughput == nullptr) throughput = suite.find(name);
    }
    add_finding(findings, api.title, quote(throughput), quote(suite.find(api.latency)));
  }
  if (!findings.empty()) return findings;
  for (const Workload& workload : suite.workloads) {
    if (findings.size() == apis.size()) break;
    if (workload.is_latency()) add_finding(findings, workload.name, {}, quote(&workload));
    if (workload.kind != WorkloadKind::throughput) continue;
    add_finding(findings, workload.name, quote(&workload), {});
  }
  return findings;
}

std::vector<Loss> all_losses(const Suite& suite) {
  std::vector<Loss> losses;
  for (const Workload& workload : suite.workloads) {
    for (const auto& [size, contest] : workload.by_size) {
      add_loss(losses, workload, size, workload.is_latency() ? "p50" : "",
               [](const Contestant& entry) { return entry.figure; });
      if (workload.is_latency()) add_loss(losses, workload, size, "p99", tail_of);
    }
  }
  std::ranges::stable_sort(losses, {}, [](const Loss& loss) { return loss.standing.advantage; });
  return losses;
}

std::vector<Loss> worst_losses(const std::vector<Loss>& losses, std::size_t count) {
  std::set<std::size_t> chosen;
  std::set<const Workload*> workloads;
  std::set<WorkloadKind> kinds;
  for (const bool wants_new_kind : {true, false}) {
    for (std::size_t i = 0; i < losses.size() && chosen.size() < count; ++i) {
      const Workload& workload = *losses[i].workload;
      const WorkloadKind kind = workload.is_latency() ? WorkloadKind::latency : workload.kind;
      if (wants_new_kind && !kinds.insert(kind).second) continue;
      if (workloads.insert(&workload).second) chosen.insert(i);
    }
  }
  std::vector<Loss> worst;
  worst.reserve(chosen.size());
  for (const std::size_t i : chosen) worst.push_back(losses[i]);
  return worst;
}

}  // namespace tickbench::report
