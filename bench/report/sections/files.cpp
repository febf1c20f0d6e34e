#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <unordered_map>

#include "report/render/figures.hpp"
#include "report/sections/sections.hpp"
#include "results/statistics.hpp"

namespace tickbench::report {
namespace {

constexpr std::size_t most_skipped_listed = 5;

struct ContextKey {
  std::string_view key, title;
  bool affects_speed;
};

constexpr std::array<ContextKey, 11> context_keys = {{{"date", "date", false},
                                                      {"commit", "commit", false},
                                                      {"cpu", "CPU", true},
                                                      {"num_cpus", "CPU count", true},
                                                      {"mhz_per_cpu", "CPU MHz", false},
                                                      {"cpu_scaling_enabled", "CPU scaling", true},
                                                      {"compiler", "compiler", true},
                                                      {"flags", "flags", true},
                                                      {"build_type", "build type", true},
                                                      {"library_build_type", "library build", true},
                                                      {"poll_backend", "poll backend", true}}};

// These tell a reader nothing.
constexpr std::array unshown_keys = {"tickbench_format", "json_schema_version"};

// The clock rate stands in for the CPU's name where a file has none. It wanders on one machine.
bool clock_rates_differ(const ResultFile& before, const ResultFile& after) {
  const double old_rate = std::strtod(before.context_value("mhz_per_cpu").c_str(), nullptr);
  const double new_rate = std::strtod(after.context_value("mhz_per_cpu").c_str(), nullptr);
  return !before.context.contains("cpu") && std::abs(new_rate - old_rate) > 0.05 * old_rate;
}

}  // namespace

std::vector<std::string> context_differences(const ResultFile& before, const ResultFile& after) {
  std::vector<std::string> differences;
  for (const auto& [key, title, affects_speed] : context_keys) {
    const std::string old_value = before.context_value(key);
    const std::string new_value = after.context_value(key);
    if (old_value.empty() || new_value.empty() || old_value == new_value) continue;
    if (affects_speed || (key == "mhz_per_cpu" && clock_rates_differ(before, after))) {
      differences.push_back(fmt::format("Different {}: {} in {}, {} in {}.", title, old_value,
                                        before.name, new_value, after.name));
    }
  }
  return differences;
}

Section machine_section(std::span<const ResultFile> files) {
  Section section("machine", "Machine and build", "l", {"file"});
  std::set<std::string> other_keys;
  for (const ResultFile& file : files) {
    section.columns.emplace_back(file.name);
    for (const auto& [key, value] : file.context) {
      if (!results::is_private_key(key)) other_keys.insert(key);
    }
    for (std::string& difference : context_differences(files.front(), file)) {
      section.notes.emplace_back(std::move(difference), Tone::warning);
    }
  }
  const auto add_row = [&](std::string_view key, std::string_view title) {
    Row& row = section.rows.emplace_back(Row{std::string(title)});
    for (const ResultFile& file : files) row.emplace_back(file.context_value(key));
  };
  for (const char* key : unshown_keys) other_keys.erase(key);
  // In our files that describes Debian's build of Google Benchmark, and not what was measured.
  if (other_keys.contains("build_type")) other_keys.erase("library_build_type");
  for (const ContextKey& known : context_keys) {
    if (other_keys.erase(std::string(known.key)) > 0) add_row(known.key, known.title);
  }
  for (const std::string& key : other_keys) add_row(key, key);
  return section;
}

Document problem_sections(const ResultFile& file) {
  Section problems("problems", "Failed and skipped", "lrl", {"name", "time", "what happened"});
  // A missing peer skips a hundred rows for one reason, which is worth saying once.
  std::map<std::string, std::vector<const Benchmark*>> skipped_by_reason;
  for (const Benchmark& benchmark : file.benchmarks) {
    if (benchmark.failed()) {
      problems.rows.push_back({benchmark.name,
                               format_time(median(benchmark.real_ns)),
                               {benchmark.problem(), Tone::bad}});
    } else if (!benchmark.usable()) {
      skipped_by_reason[benchmark.problem()].push_back(&benchmark);
    }
  }
  for (const auto& [reason, benchmarks] : skipped_by_reason) {
    const std::size_t listed = benchmarks.size() > most_skipped_listed ? 1 : benchmarks.size();
    for (const Benchmark* benchmark : std::span(benchmarks).first(listed)) {
      const std::size_t others = benchmarks.size() - listed;
      const std::string more = others > 0 ? fmt::format(" and {} more", others) : "";
      problems.rows.push_back({benchmark->name + more, "", {reason, Tone::muted}});
    }
  }
  Section warnings("problems", "Warnings");
  for (const std::string& warning : file.warnings) {
    warnings.notes.emplace_back(file.name + ": " + warning, Tone::warning);
  }
  Document document;
  document.add(std::move(problems));
  document.add(std::move(warnings));
  return document;
}

Section side_by_side_section(std::span<const ResultFile> files) {
  const bool per_operation = std::ranges::all_of(files, results::is_suite);
  Section section("side-by-side",
                  fmt::format("Side by side: time per {}, and its change from the first file",
                              per_operation ? "operation" : "iteration"),
                  "lr", {"name"});
  struct Line {
    std::size_t row;
    double first_time;
  };
  std::unordered_map<std::string_view, Line> lines;
  for (const ResultFile& file : files) {
    const bool is_first = &file == &files.front();
    section.columns.emplace_back(file.name);
    section.columns.emplace_back("change");
    for (const Benchmark& benchmark : file.benchmarks) {
      const auto [found, is_new] = lines.try_emplace(benchmark.name, Line{section.rows.size(), 0});
      if (is_new) section.rows.push_back({benchmark.name});
      Line& line = found->second;
      Row& row = section.rows[line.row];
      row.resize(section.columns.size() - 2);
      if (!benchmark.usable()) {
        row.push_back(benchmark.failed() ? Cell("failed", Tone::bad)
                                         : Cell(benchmark.skipped() ? "skipped" : "no time"));
        continue;
      }
      const double time =
          *median(per_operation ? time_per_operation(benchmark) : benchmark.real_ns);
      const std::string noise = format_spread(time_spread(benchmark));
      row.emplace_back(format_time(time) + (noise.empty() ? "" : " " + noise));
      if (line.first_time > 0 && time > 0) row.emplace_back(format_change(time / line.first_time));
      if (is_first) line.first_time = time;
    }
  }
  section.notes.emplace_back("These are plain figures; tickbench compare gives verdicts.",
                             Tone::muted);
  return section;
}

}  // namespace tickbench::report
