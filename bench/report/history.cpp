#include "report/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "report/render/figures.hpp"
#include "results/statistics.hpp"

namespace tickbench::report {
namespace {

using results::ResultFile;

void mark_steps(History& history, std::span<const ResultFile> files, const FindSteps& find_steps) {
  std::map<std::pair<std::size_t, std::size_t>, Steps> found;
  for (History::Line& line : history.lines) {
    std::optional<std::size_t> last;
    for (std::size_t file = 0; file < files.size(); ++file) {
      History::Point& point = line.points[file];
      if (!point.value) continue;
      if (last) {
        const auto [steps, is_new] = found.try_emplace({*last, file});
        if (is_new) steps->second = find_steps(files[*last], files[file], history.metric);
        point.since = *last;
        if (steps->second.worse.contains(line.name)) point.step = History::Point::Step::worse;
        if (steps->second.better.contains(line.name)) point.step = History::Point::Step::better;
      }
      last = file;
    }
  }
}

}  // namespace

std::string History::quantity() const {
  return metric.is_counter()
             ? metric.key
             : fmt::format("{} per {}", metric.title(), per_operation ? "operation" : "iteration");
}

std::string History::format(double value) const {
  return metric.is_duration() ? format_time(value) : format_number(value);
}

History history_of(std::span<const ResultFile> files, const results::MetricChoice& metric,
                   const FindSteps& find_steps) {
  History history{metric, std::ranges::all_of(files, results::is_suite), titles_of(files), {}};
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (const results::Benchmark& benchmark : files[file].benchmarks) {
      const auto [place, is_new] = places.try_emplace(benchmark.name, places.size());
      if (is_new) {
        history.lines.push_back({benchmark.name, std::vector<History::Point>(files.size())});
      }
      History::Point& point = history.lines[place->second].points[file];
      point.benchmark = &benchmark;
      if (!benchmark.usable()) continue;
      const results::Series readings = metric.readings(benchmark, history.per_operation);
      point.value = median(readings);
      point.spread = metric.is_default() ? time_spread(benchmark) : spread(readings);
    }
  }
  if (history.is_charted()) mark_steps(history, files, find_steps);
  return history;
}

}  // namespace tickbench::report
