#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"
#include "results/statistics.hpp"

namespace tickbench::report {
namespace {

constexpr double noisy_spread = 0.1;
constexpr std::size_t most_size_columns = 12;
constexpr double clamped_delay_ns = 3.5e6;

// A repeat of the default that ran faster by chance must not head the table.
std::vector<Contestant> ranked_entries(const Contest& contest) {
  std::vector<Contestant> ranked = contest.entries;
  std::ranges::stable_sort(ranked, {}, [](const Contestant& entry) {
    return std::pair(entry.role == Role::repeat, entry.figure);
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
  return spread > noisy_spread ? Tone::warning : Tone::plain;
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
  Section section("details", workload.name + ": ns per operation, spread, speed over the best peer",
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
    const Contestant* rival = contest.rival();
    for (const Contestant& entry : contest.entries) {
      std::string text = format_number(entry.figure);
      if (entry.spread) text += fmt::format(" {:>4}", format_spread(entry.spread));
      if (rival) text += fmt::format(" {:>5}", format_ratio(advantage(&entry, rival)));
      Row& row = row_for(entry);
      row.resize(section.columns.size());
      row.back() = {text, tone_of(entry.spread)};
    }
  }
  return section;
}

Section figure_list(const Workload& workload) {
  const bool is_memory = workload.kind == WorkloadKind::memory;
  Section section("details", workload.name, "lr",
                  {"subject", "size", is_memory ? "bytes" : "ns/op", "spread", "allocations/op"});
  for_each_ranked(workload, [&](double size, const Contest&, const Contestant& entry) {
    section.rows.push_back({marked_subject(entry),
                            format_count(size),
                            is_memory ? format_bytes(entry.figure) : format_number(entry.figure),
                            {format_spread(entry.spread), tone_of(entry.spread)},
                            format_number(entry.benchmark->counter("allocs_per_op"))});
  });
  return section;
}

Section percentiles(const Workload& workload) {
  Section section("details", workload.name, "lr",
                  {"subject", workload.kind == WorkloadKind::load ? "load %" : "size", "per second",
                   "p50", "spread", "p99", "p99.9", "max", "clock", "early", "CPU %"});
  for_each_ranked(workload, [&](double size, const Contest&, const Contestant& entry) {
    const Benchmark& row = *entry.benchmark;
    section.rows.push_back({marked_subject(entry),
                            format_count(size),
                            format_count(row.counter("rate_per_s")),
                            format_time(entry.figure),
                            {format_spread(entry.spread), tone_of(entry.spread)},
                            format_time(row.counter("p99_ns")),
                            format_time(row.counter("p999_ns")),
                            format_time(row.counter("max_ns")),
                            format_time(row.counter("clock_ns")),
                            format_count(row.counter("early")),
                            format_count(row.counter("cpu_percent"))});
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
    const auto unclamped = std::find_if(delays.rbegin(), delays.rend(),
                                        [](double delay) { return delay < clamped_delay_ns; });
    const auto level = delays.rend() - unclamped + 1;
    section.rows.push_back(
        {marked_subject(entry), format_time(delays.front()), format_time(delays.back()),
         level > std::ssize(delays) ? "never" : fmt::format("level {}", level),
         format_count(1e9 / entry.figure), format_ratio(advantage(fastest, &entry))});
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

std::string marked_subject(const Contestant& entry) {
  return entry.is_weaker() ? entry.subject + "*" : entry.subject;
}

Section detail_section(const Workload& workload) {
  const WorkloadKind kind = workload.kind;
  const bool has_few_sizes = workload.by_size.size() <= most_size_columns;
  Section section =
      kind == WorkloadKind::clamp                                   ? clamp(workload)
      : kind == WorkloadKind::latency || kind == WorkloadKind::load ? percentiles(workload)
      : kind == WorkloadKind::throughput && has_few_sizes           ? throughput_by_size(workload)
                                                                    : figure_list(workload);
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
