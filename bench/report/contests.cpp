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
constexpr double clear_lead = 1.1;
constexpr double clamped_delay_ns = 3.5e6;

// In the order of Api.
constexpr std::array<std::string_view, 6> api_families = {"queue", "jobs",  "timers",
                                                          "delay", "inbox", ""};

// Empty if the row lacks what its kind is ranked by.
Series figures_of(const Benchmark& benchmark, WorkloadKind kind) {
  if (kind == WorkloadKind::throughput) return time_per_operation(benchmark);
  if (kind == WorkloadKind::memory) {
    return benchmark.readings(benchmark.counter("bytes_per_op") ? "bytes_per_op" : "kept_bytes");
  }
  if (kind != WorkloadKind::clamp) return benchmark.readings("p50_ns");
  Series periods = benchmark.counter("level_1_ns") ? benchmark.readings("timers_per_s") : Series{};
  std::erase_if(periods, [](const Reading& rate) { return rate.value <= 0; });
  for (Reading& reading : periods) reading.value = 1e9 / reading.value;
  return periods;
}

// A user's `NAME.queue` is a bare queue, and `NAME.legacy` and `NAME.browser` are on those loops.
Role role_of_foreign(std::string_view subject) {
  const std::string_view provider = subject.substr(0, subject.find('.'));
  if (std::ranges::count(results::peer_providers, provider) > 0) return Role::peer;
  if (std::ranges::count(runtime_names, provider) > 0) return Role::runtime;
  const bool is_apart =
      subject.ends_with(".queue") || subject.ends_with(".legacy") || subject.ends_with(".browser");
  return is_apart ? Role::variant : Role::own;
}

Contestant contestant(const Benchmark& benchmark, std::string_view subject, const Series& figures,
                      Api api) {
  Contestant entry{&benchmark, std::string(subject), figure_of(figures, benchmark)};
  if (!results::is_ours(subject)) {
    entry.role = role_of_foreign(subject);
    return entry;
  }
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

// A clock may move in steps of half the time that reading it takes, and one step is no difference.
Figure figure_of(const Series& readings, const Benchmark& row) {
  return {median(readings).value_or(0), spread(readings),
          0.75 * row.counter("clock_ns").value_or(0)};
}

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

const Contestant* Contest::rival() const {
  return best([](const Contestant& entry) { return entry.role == Role::peer && entry.is_fair(); });
}

const Contestant* Contest::context() const {
  const Contestant* peer = rival();
  return best([&](const Contestant& entry) {
    return entry.role == Role::runtime && entry.is_fair() &&
           (peer == nullptr || entry.figure.value < peer->figure.value);
  });
}

const Contestant* Contest::yardstick() const { return rival() != nullptr ? rival() : context(); }

std::string_view Contest::loop() const {
  std::string_view found;
  for (const Contestant& entry : entries) {
    if (entry.is_loop() && (found.empty() || entry.family == default_loop)) found = entry.family;
  }
  return found;
}

const Contestant* Contest::usual() const {
  return find("tick." + std::string(loop()) + "." + std::string(default_queue));
}

std::vector<const Contestant*> Contest::candidates() const {
  const std::string_view own_loop = loop();
  std::vector<const Contestant*> found;
  for (const Contestant& entry : entries) {
    // The policies are measured on the default loop.
    const std::string_view on_loop = entry.is_loop() ? entry.family : default_loop;
    const bool is_choice = entry.role == Role::choice && (own_loop.empty() || on_loop == own_loop);
    if ((is_choice || entry.role == Role::own) && !entry.is_weaker()) found.push_back(&entry);
  }
  return found;
}

const Contestant* Contest::pick() const {
  const Contestant* preset = usual();
  const Contestant* leader = nullptr;
  for (const Contestant* entry : candidates()) {
    if (preset != nullptr && entry != preset) {
      const auto lead = standing(entry, preset);
      const bool is_clear =
          lead && lead->rank == Standing::Rank::ahead && lead->advantage > clear_lead;
      if (!is_clear || !entry->is_fair()) continue;
    }
    if (leader == nullptr || entry->figure.value < leader->figure.value) leader = entry;
  }
  return leader;
}

std::optional<Standing> standing(const Contestant* entry, const Contestant* other) {
  return entry && other ? standing_of(entry->figure, other->figure) : std::nullopt;
}

const Workload* Suite::find(std::string_view name) const {
  const auto found = std::ranges::find(workloads, name, &Workload::name);
  return found == workloads.end() ? nullptr : &*found;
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
    const bool is_ranked = follows_naming && !is_unoptimised(benchmark);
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

std::optional<std::size_t> first_clamped_level(const Benchmark& benchmark) {
  const std::vector<double> delays = nesting_delays(benchmark);
  std::size_t unclamped = delays.size();
  while (unclamped > 0 && delays[unclamped - 1] >= clamped_delay_ns) --unclamped;
  return unclamped < delays.size() ? std::optional(unclamped + 1) : std::nullopt;
}

}  // namespace tickbench::report
