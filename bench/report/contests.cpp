#include "report/contests.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <unordered_map>

#include "results/statistics.hpp"

namespace tickbench::report {
namespace {

// Differences below this flip from run to run, and should not change a recommendation.
constexpr double clear_lead = 0.1;
constexpr double assumed_spread = 0.1;  // For a figure from one process.

// In the order of Api.
constexpr std::array<std::string_view, 6> api_families = {"queue", "jobs",  "timers",
                                                          "delay", "inbox", ""};

Series readings(const Benchmark& benchmark, std::string_view counter) {
  const auto found = benchmark.counters.find(counter);
  return found == benchmark.counters.end() ? Series{} : found->second;
}

// Empty if the row lacks what its kind is ranked by.
Series figures_of(const Benchmark& benchmark, WorkloadKind kind) {
  if (kind == WorkloadKind::throughput) return time_per_operation(benchmark);
  if (kind == WorkloadKind::memory) {
    return readings(benchmark, benchmark.counter("bytes_per_op") ? "bytes_per_op" : "kept_bytes");
  }
  if (kind != WorkloadKind::clamp) return readings(benchmark, "p50_ns");
  Series periods = benchmark.counter("level_1_ns") ? readings(benchmark, "timers_per_s") : Series{};
  std::erase_if(periods, [](const Reading& rate) { return rate.value <= 0; });
  for (Reading& reading : periods) reading.value = 1e9 / reading.value;
  return periods;
}

Contestant contestant(const Benchmark& benchmark, std::string_view subject, const Series& figures,
                      Api api) {
  Contestant entry{&benchmark, std::string(subject), median(figures).value_or(0), spread(figures)};
  if (!results::is_ours(subject)) return entry;
  entry.role = Role::variant;
  if (std::ranges::count(subject, '.') != 2) return entry;
  const std::size_t first = subject.find('.') + 1;
  const std::size_t second = subject.rfind('.') + 1;
  entry.family = subject.substr(first, second - first - 1);
  entry.choice = subject.substr(second);
  if (entry.is_loop()) {
    entry.role = api == Api::queue || entry.choice == default_queue ? Role::choice : Role::repeat;
  } else if (entry.family != family_of(Api::queue)) {
    entry.role = Role::choice;
  }
  return entry;
}

}  // namespace

std::string_view family_of(Api api) { return api_families[static_cast<std::size_t>(api)]; }

bool Contestant::is_loop() const { return std::ranges::count(api_families, family) == 0; }

WorkloadKind kind_of(std::string_view workload, const Benchmark& row) {
  if (const Descriptor* known = find_workload(workload)) return known->kind;
  if (row.counter("level_1_ns")) return WorkloadKind::clamp;
  if (row.counter("load_percent")) return WorkloadKind::load;
  if (row.counter("p50_ns") || row.counter("max_ns")) return WorkloadKind::latency;
  const bool has_bytes = row.counter("bytes_per_op") || row.counter("kept_bytes");
  return has_bytes ? WorkloadKind::memory : WorkloadKind::throughput;
}

const Contestant* Contest::find(std::string_view subject) const {
  const auto found = std::ranges::find(entries, subject, &Contestant::subject);
  return found == entries.end() ? nullptr : &*found;
}

const Contestant* Contest::pick() const {
  const Contestant* leader = best(
      [](const Contestant& entry) { return entry.role == Role::choice && !entry.is_weaker(); });
  if (leader == nullptr) {
    return best(
        [](const Contestant& entry) { return entry.is_ours() && entry.role != Role::repeat; });
  }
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
  return descriptor != nullptr && descriptor->tier == Tier::leading;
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
    const bool is_ranked = follows_naming && benchmark.counter("unoptimised") != 1.0;
    const auto name = is_ranked ? results::RowName::split(benchmark.name) : std::nullopt;
    const WorkloadKind kind = name ? kind_of(name->workload, benchmark) : WorkloadKind{};
    if (const Series figures = name ? figures_of(benchmark, kind) : Series{}; !figures.empty()) {
      const auto [position, is_new] = positions.try_emplace(name->workload, positions.size());
      if (is_new) {
        suite.workloads.push_back(
            {std::string(name->workload), kind, find_workload(name->workload), {}});
      }
      if (Workload& workload = suite.workloads[position->second]; workload.kind == kind) {
        workload.by_size[static_cast<double>(name->size)].entries.push_back(
            contestant(benchmark, name->subject, figures, workload.api()));
        continue;
      }
    }
    suite.others.push_back(&benchmark);
  }
  std::ranges::sort(suite.workloads, {}, [](const Workload& workload) {
    return std::tuple(!workload.is_leading(), workload.descriptor == nullptr, workload.descriptor,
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
