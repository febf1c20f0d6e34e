#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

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
constexpr std::array unshown_keys = {"tickbench_format", "json_schema_version", "label"};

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
                                        before.title(), new_value, after.title()));
    }
  }
  return differences;
}

Section machine_section(std::span<const ResultFile> files) {
  Section section("machine", "Machine and build", "l", {"file"});
  std::set<std::string> other_keys;
  for (std::string& title : titles_of(files)) section.columns.emplace_back(std::move(title));
  for (const ResultFile& file : files) {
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

}  // namespace tickbench::report
