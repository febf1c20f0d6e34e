#include "report/contests.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "results/statistics.hpp"

namespace tickbench::report {
namespace {

// Differences below this flip from run to run, and should not change a recommendation.
constexpr double clear_lead = 0.1;
constexpr double assumed_spread = 0.1;  // For a figure from one process.

// Summaries open with the workloads that most readers came for.
constexpr auto leading_workloads = std::to_array<std::string_view>({"next_tick_burst",
                                                                    "next_tick_chain",
                                                                    "microtask_burst",
                                                                    "then_chain",
                                                                    "then_fanout",
                                                                    "await",
                                                                    "immediate_burst",
                                                                    "immediate_chain",
                                                                    "timer_fire",
                                                                    "timer_cancel",
                                                                    "post",
                                                                    "echo",
                                                                    "timer_clamp",
                                                                    "next_tick_latency",
                                                                    "then_latency",
                                                                    "immediate_latency",
                                                                    "timer_lateness",
                                                                    "post_latency",
                                                                    "memory_task",
                                                                    "memory_timer",
                                                                    "memory_then"});

struct Measure {
  Kind kind;
  Series series;
};

Measure measure(const Benchmark& benchmark) {
  const auto readings = [&](std::string_view counter) {
    const auto found = benchmark.counters.find(counter);
    return found == benchmark.counters.end() ? Series{} : found->second;
  };
  if (benchmark.counter("level_1_ns")) {
    Series periods = readings("timers_per_s");
    std::erase_if(periods, [](const Reading& rate) { return rate.value <= 0; });
    for (Reading& reading : periods) reading.value = 1e9 / reading.value;
    return {Kind::clamp, periods};
  }
  if (benchmark.counter("load_percent")) return {Kind::load, readings("p50_ns")};
  if (benchmark.counter("p50_ns") || benchmark.counter("max_ns")) {
    return {Kind::latency, readings("p50_ns")};
  }
  if (benchmark.counter("bytes_per_op")) return {Kind::memory, readings("bytes_per_op")};
  if (benchmark.counter("kept_bytes")) return {Kind::memory, readings("kept_bytes")};
  return {Kind::throughput, time_per_operation(benchmark)};
}

}  // namespace

std::string_view Contestant::loop() const {
  for (const std::string_view loop : {"tick.node.", "tick.legacy.", "tick.browser."}) {
    if (!subject.starts_with(loop)) continue;
    const std::string_view rest = std::string_view(subject).substr(loop.size());
    if (rest == "ring" || rest == "intrusive" || rest == "lockfree" || rest == "deque") {
      return loop.substr(5, loop.size() - 6);
    }
  }
  return "";
}

std::string_view Contestant::queue() const {
  return loop().empty() ? "" : std::string_view(subject).substr(subject.rfind('.') + 1);
}

const Contestant* Contest::find(std::string_view subject) const {
  const auto found = std::ranges::find(entries, subject, &Contestant::subject);
  return found == entries.end() ? nullptr : &*found;
}

const Contestant* Contest::pick() const {
  const Contestant* leader = best([](const Contestant& entry) { return !entry.loop().empty(); });
  if (leader == nullptr) return best(&Contestant::is_ours);
  const Contestant* usual = find(default_subject);
  if (usual == nullptr) return leader;
  const double noise =
      usual->spread.value_or(assumed_spread) + leader->spread.value_or(assumed_spread);
  const double lead = usual->figure - leader->figure;
  return lead > std::abs(leader->figure) * std::max(clear_lead, noise) ? leader : usual;
}

std::optional<double> advantage(const Contestant* entry, const Contestant* other) {
  if (!entry || !other || entry->figure <= 0 || other->figure <= 0) return std::nullopt;
  return other->figure / entry->figure;
}

std::optional<Workload::Standing> Workload::worst() const {
  std::optional<Standing> lowest;
  for (const auto& [size, contest] : by_size) {
    const auto ratio = advantage(contest.find(default_subject), contest.rival());
    if (ratio && (!lowest || *ratio < lowest->advantage)) lowest = Standing{size, *ratio};
  }
  return lowest;
}

bool Workload::is_leading() const {
  return std::ranges::find(leading_workloads, name) != leading_workloads.end();
}

const std::pair<const double, Contest>& Workload::headline() const {
  return *std::ranges::max_element(by_size, {}, [](const auto& sized) {
    const auto& [size, contest] = sized;
    const Contestant* usual = contest.find(default_subject);
    const bool has_caveat = usual != nullptr && !usual->benchmark->label.empty();
    return std::tuple(contest.entries.size(), !has_caveat, -std::abs(std::log10(size) - 4), size);
  });
}

Suite arrange(const ResultFile& file) {
  Suite suite;
  const bool follows_naming = is_suite(file);
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const Benchmark& benchmark : file.benchmarks) {
    if (!benchmark.usable()) continue;
    const auto name = follows_naming ? results::RowName::split(benchmark.name) : std::nullopt;
    const auto [kind, series] = name ? measure(benchmark) : Measure{};
    if (!series.empty()) {
      const auto [position, is_new] = positions.try_emplace(name->workload, positions.size());
      if (is_new) suite.workloads.push_back({std::string(name->workload), kind, {}});
      if (Workload& workload = suite.workloads[position->second]; workload.kind == kind) {
        workload.by_size[static_cast<double>(name->size)].entries.push_back(
            {&benchmark, std::string(name->subject), *median(series), spread(series)});
        continue;
      }
    }
    suite.others.push_back(&benchmark);
  }
  std::ranges::sort(suite.workloads, {}, [](const Workload& workload) {
    return std::pair(std::ranges::find(leading_workloads, workload.name),
                     std::string_view(workload.name));
  });
  return suite;
}

std::vector<double> nesting_delays(const Benchmark& benchmark) {
  std::vector<double> delays;
  while (const auto delay =
             benchmark.counter("level_" + std::to_string(delays.size() + 1) + "_ns")) {
    delays.push_back(*delay);
  }
  return delays;
}

}  // namespace tickbench::report
