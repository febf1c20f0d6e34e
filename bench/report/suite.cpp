#include "report/suite.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "report/statistics.hpp"

namespace tickbench {
namespace {

// Differences below this flip from run to run, and should not change a recommendation.
constexpr double kClearLead = 0.1;
constexpr double kAssumedSpread = 0.1;  // For a figure from one process.

// Summaries open with the workloads that most readers came for.
constexpr auto kLeadingWorkloads = std::to_array<std::string_view>({"next_tick_burst",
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

struct Name {
  std::string_view workload, subject;
  std::uint64_t size = 0;
};

std::optional<Name> split(std::string_view name) {
  const std::size_t first = name.find('/');
  const std::size_t second = name.find('/', first + 1);
  if (second == std::string_view::npos) return std::nullopt;
  Name parts{name.substr(0, first), name.substr(first + 1, second - first - 1)};
  const auto [end, error] = std::from_chars(name.begin() + second + 1, name.end(), parts.size);
  const std::string_view rest(end, name.end());
  const bool ends_well = rest.empty() || rest == "/real_time" || rest == "/manual_time";
  return error == std::errc() && ends_well ? std::optional(parts) : std::nullopt;
}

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
  const Contestant* usual = find(kDefaultSubject);
  if (usual == nullptr) return leader;
  const double noise =
      usual->spread.value_or(kAssumedSpread) + leader->spread.value_or(kAssumedSpread);
  const double lead = usual->figure - leader->figure;
  return lead > std::abs(leader->figure) * std::max(kClearLead, noise) ? leader : usual;
}

std::optional<double> advantage(const Contestant* entry, const Contestant* other) {
  if (!entry || !other || entry->figure <= 0 || other->figure <= 0) return std::nullopt;
  return other->figure / entry->figure;
}

std::optional<Workload::Standing> Workload::worst() const {
  std::optional<Standing> lowest;
  for (const auto& [size, contest] : by_size) {
    const auto ratio = advantage(contest.find(kDefaultSubject), contest.rival());
    if (ratio && (!lowest || *ratio < lowest->advantage)) lowest = Standing{size, *ratio};
  }
  return lowest;
}

bool Workload::is_leading() const {
  return std::ranges::find(kLeadingWorkloads, name) != kLeadingWorkloads.end();
}

const std::pair<const double, Contest>& Workload::headline() const {
  return *std::ranges::max_element(by_size, {}, [](const auto& sized) {
    const auto& [size, contest] = sized;
    const Contestant* usual = contest.find(kDefaultSubject);
    const bool has_caveat = usual != nullptr && !usual->benchmark->label.empty();
    return std::tuple(contest.entries.size(), !has_caveat, -std::abs(std::log10(size) - 4), size);
  });
}

std::string_view subject_in(std::string_view name) { return split(name).value_or(Name{}).subject; }

bool is_suite(const ResultFile& file) {
  return file.context.contains("tickbench_format") ||
         std::ranges::any_of(file.benchmarks, [](const Benchmark& benchmark) {
           const auto name = split(benchmark.name);
           return name && name->subject.starts_with("tick.");
         });
}

Suite arrange(const ResultFile& file) {
  Suite suite;
  const bool follows_naming = is_suite(file);
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const Benchmark& benchmark : file.benchmarks) {
    if (!benchmark.usable()) continue;
    const auto name = follows_naming ? split(benchmark.name) : std::nullopt;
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
    return std::pair(std::ranges::find(kLeadingWorkloads, workload.name),
                     std::string_view(workload.name));
  });
  return suite;
}

Series time_per_operation(const Benchmark& benchmark) {
  const bool by_cpu = benchmark.counter("cpu_timed") == 1.0 && !benchmark.cpu_ns.empty();
  Series times = by_cpu ? benchmark.cpu_ns : benchmark.real_ns;
  const auto operations = benchmark.counters.find("ops");
  if (operations == benchmark.counters.end() || operations->second.empty()) return times;
  // A batch may be sized anew in each process, so each time is divided by its own count.
  const Series& counts = operations->second;
  const double usual = *median(counts);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double count = counts.size() == times.size() ? counts[i].value : usual;
    if (count >= 1) times[i].value /= count;
  }
  return times;
}

std::vector<double> nesting_delays(const Benchmark& benchmark) {
  std::vector<double> delays;
  while (const auto delay =
             benchmark.counter("level_" + std::to_string(delays.size() + 1) + "_ns")) {
    delays.push_back(*delay);
  }
  return delays;
}

std::optional<double> time_spread(const Benchmark& benchmark) {
  if (benchmark.repetitions > 0 || !benchmark.stddev_ns) return spread(benchmark.real_ns);
  const double middle = median(benchmark.real_ns).value_or(0);
  return middle > 0 ? std::optional(*benchmark.stddev_ns / middle) : std::nullopt;
}

}  // namespace tickbench
