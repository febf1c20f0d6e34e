#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"
#include "results/statistics.hpp"

namespace tickbench::report {
namespace {

constexpr double marked_spread = 0.1;
constexpr std::size_t most_size_columns = 12;

// What may explain a gap. A column that no row has is dropped.
constexpr std::array<std::pair<const char*, const char*>, 9> explaining_counters = {{
    {"scheduler_share", "share of the program"},
    {"allocs_per_op", "allocations"},
    {"syscalls_per_op", "system calls"},
    {"switches_per_op", "switches"},
    {"faults_per_op", "page faults"},
    {"instructions_per_op", "instructions"},
    {"cycles_per_op", "cycles"},
    {"cache_misses_per_op", "cache misses"},
    {"branch_misses_per_op", "branch misses"},
}};

void add_counter_headings(Section& section) {
  for (const auto& [key, title] : explaining_counters)
    section.columns.emplace_back(title, Tone::muted);
}

void add_counters(Row& row, const Contestant& entry) {
  for (const auto& [key, title] : explaining_counters) {
    const auto value = entry.benchmark->counter(key);
    const bool is_nothing = value && std::abs(*value) < 0.0005;
    row.emplace_back(is_nothing ? "0" : format_number(value), Tone::muted);
  }
}

std::string short_standing(const Standing& standing) {
  if (standing.rank == Standing::Rank::level) return "level";
  return standing.rank == Standing::Rank::too_noisy ? "noisy" : format_ratio(standing.advantage);
}

// A repeat of the default that ran faster by chance must not head the table.
std::vector<Contestant> ranked_entries(const Contest& contest) {
  std::vector<Contestant> ranked = contest.entries;
  std::ranges::stable_sort(ranked, {}, [](const Contestant& entry) {
    return std::pair(entry.role == Role::repeat, entry.figure.value);
  });
  return ranked;
}

template <std::invocable<double, const Contest&, const Contestant&> Visit>
void for_each_ranked(const Workload& workload, Visit visit) {
  for (const auto& [size, contest] : workload.by_size) {
    for (const Contestant& entry : ranked_entries(contest)) visit(size, contest, entry);
  }
}

Tone tone_of(std::optional<double> spread) {
  return spread > marked_spread ? Tone::warning : Tone::plain;
}

void add_label_notes(Section& section, const Workload& workload) {
  std::map<std::string, std::map<std::string, std::string>> sizes_by_label_and_subject;
  for (const auto& [size, contest] : workload.by_size) {
    for (const Contestant& entry : contest.entries) {
      if (entry.benchmark->label.empty()) continue;
      std::string& sizes = sizes_by_label_and_subject[entry.benchmark->label][entry.subject];
      if (!entry.is_weaker()) sizes += (sizes.empty() ? " at " : " and ") + format_count(size);
    }
  }
  for (const auto& [label, subjects] : sizes_by_label_and_subject) {
    std::string who;
    for (const auto& [subject, sizes] : subjects) {
      who.append(who.empty() ? "" : ", ").append(subject).append(sizes);
    }
    section.notes.emplace_back(fmt::format("{} ({})", label, who), Tone::muted);
  }
}

Section throughput_by_size(const Workload& workload) {
  Section section("details", workload.name + ": ns per operation, spread, speed over the base",
                  "lr", {"subject \\ size"});
  std::map<std::string, std::size_t> row_of;
  const auto row_for = [&](const Contestant& entry) -> Row& {
    const auto [found, is_new] = row_of.try_emplace(entry.subject, section.rows.size());
    return is_new ? section.rows.emplace_back(Row{marked_subject(entry)})
                  : section.rows[found->second];
  };
  std::ranges::for_each(ranked_entries(workload.headline().second), row_for);

  for (const auto& [size, contest] : workload.by_size) {
    section.columns.emplace_back(format_count(size));
    const Contestant* other = contest.yardstick();
    for (const Contestant& entry : contest.entries) {
      std::string text = format_number(entry.figure.value);
      if (entry.figure.spread) text += fmt::format(" {:>4}", format_spread(entry.figure.spread));
      if (const auto found = standing(&entry, other)) {
        text += fmt::format(" {:>5}", &entry == other ? "base" : short_standing(*found));
      }
      Row& row = row_for(entry);
      row.resize(section.columns.size());
      row.back() = {text, tone_of(entry.figure.spread)};
    }
  }
  const auto& [size, contest] = workload.headline();
  for (const Contestant& entry : contest.entries) {
    Row& row = row_for(entry);
    row.resize(section.columns.size());
    add_counters(row, entry);
  }
  add_counter_headings(section);
  if (workload.by_size.size() > 1) {
    section.notes.emplace_back("Counters are per operation, at size " + format_count(size) + ".",
                               Tone::muted);
  }
  return section;
}

Section figure_list(const Workload& workload) {
  const bool is_memory = workload.kind == WorkloadKind::memory;
  Section section("details", workload.name, "lr",
                  {"subject", "size", is_memory ? "bytes" : "ns/op", "spread"});
  add_counter_headings(section);
  for_each_ranked(workload, [&](double size, const Contest&, const Contestant& entry) {
    section.rows.push_back(
        {marked_subject(entry),
         format_count(size),
         is_memory ? format_bytes(entry.figure.value) : format_number(entry.figure.value),
         {format_spread(entry.figure.spread), tone_of(entry.figure.spread)}});
    add_counters(section.rows.back(), entry);
  });
  return section;
}

Section percentiles(const Workload& workload) {
  Section section("details", workload.name, "lr",
                  {"subject", workload.kind == WorkloadKind::load ? "load %" : "size", "per second",
                   "p50", "spread", "p99", "p99.9", "max", "clock", "early", "CPU %"});
  add_counter_headings(section);
  for_each_ranked(workload, [&](double size, const Contest&, const Contestant& entry) {
    const Benchmark& row = *entry.benchmark;
    section.rows.push_back({marked_subject(entry),
                            format_count(size),
                            format_count(row.counter("rate_per_s")),
                            format_time(entry.figure.value),
                            {format_spread(entry.figure.spread), tone_of(entry.figure.spread)},
                            format_time(row.counter("p99_ns")),
                            format_time(row.counter("p999_ns")),
                            format_time(row.counter("max_ns")),
                            format_time(row.counter("clock_ns")),
                            format_count(row.counter("early")),
                            format_count(row.counter("cpu_percent"))});
    add_counters(section.rows.back(), entry);
  });
  return section;
}

Section clamp(const Workload& workload) {
  Section section("clamp", "What the 4 ms clamp costs (" + workload.name + ")", "lr",
                  {"subject", "first delay", "last delay", "4 ms from", "timers/s", "slowdown"});
  const Contestant* fastest = nullptr;
  double fastest_size = -1;
  for_each_ranked(workload, [&](double size, const Contest& contest, const Contestant& entry) {
    if (std::exchange(fastest_size, size) != size) fastest = contest.find(entry.subject);
    const std::vector<double> delays = nesting_delays(*entry.benchmark);
    const auto level = first_clamped_level(*entry.benchmark);
    section.rows.push_back(
        {marked_subject(entry), format_time(delays.front()), format_time(delays.back()),
         level ? fmt::format("level {}", *level) : "never", format_count(1e9 / entry.figure.value),
         fastest->figure.value > 0 ? format_ratio(entry.figure.value / fastest->figure.value)
                                   : ""});
  });
  section.notes.emplace_back(
      "A chain of zero-delay timers, each set by the one before. Slowdown is against the top row.",
      Tone::muted);
  return section;
}

Section plain_list(const std::vector<const Benchmark*>& benchmarks) {
  Section section("benchmarks", "Benchmarks, per iteration", "lrrrrll",
                  {"name", "time", "spread", "CPU", "runs", "counters", "note"});
  for (const Benchmark* benchmark : benchmarks) {
    std::string counters;
    for (const auto& [name, series] : benchmark->counters) {
      counters += fmt::format("{}{}={}", counters.empty() ? "" : " ", name,
                              series.empty() ? "not finite" : format_number(median(series)));
    }
    const auto spread = time_spread(*benchmark);
    section.rows.push_back(
        {benchmark->name,
         format_time(median(benchmark->real_ns)),
         {format_spread(spread), tone_of(spread)},
         format_time(median(benchmark->cpu_ns)),
         benchmark->repetitions > 0 ? std::to_string(benchmark->repetitions) : "",
         {counters, Tone::muted},
         benchmark->label});
  }
  return section;
}

}  // namespace

Section detail_section(const Workload& workload) {
  const WorkloadKind kind = workload.kind;
  const bool has_few_sizes = workload.by_size.size() <= most_size_columns;
  Section section = kind == WorkloadKind::clamp ? clamp(workload)
                    : workload.is_latency()     ? percentiles(workload)
                    : kind == WorkloadKind::throughput && has_few_sizes
                        ? throughput_by_size(workload)
                        : figure_list(workload);
  section.notes.emplace(section.notes.begin(), explanation_of(workload));
  add_label_notes(section, workload);
  if (std::ranges::count(workload.headline().second.entries, Role::repeat, &Contestant::role) > 0) {
    section.notes.emplace_back(
        fmt::format("This workload uses no queue, so a loop's other queues only repeat its {} row.",
                    default_queue),
        Tone::muted);
  }
  return section;
}

Document detail_sections(const Suite& suite) {
  Document document;
  for (const Workload& workload : suite.workloads) {
    if (workload.kind != WorkloadKind::clamp) document.add(detail_section(workload));
  }
  document.add(plain_list(suite.others));
  return document;
}

}  // namespace tickbench::report
