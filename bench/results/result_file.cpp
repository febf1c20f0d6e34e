#include "results/result_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "results/row_name.hpp"
#include "results/statistics.hpp"

namespace tickbench::results {

std::optional<double> Benchmark::counter(std::string_view counter_name) const {
  const auto found = counters.find(counter_name);
  return found == counters.end() ? std::nullopt : median(found->second);
}

Series Benchmark::readings(std::string_view counter_name) const {
  const auto found = counters.find(counter_name);
  return found == counters.end() ? Series{} : found->second;
}

std::string Benchmark::problem() const {
  const std::string reason = message.empty() ? "" : ": " + message;
  if (failed() && failures < repetitions) {
    return fmt::format("{} of {} failed{}", failures, repetitions, reason);
  }
  if (failed()) return "failed" + reason;
  if (skipped()) return "skipped" + reason;
  return real_ns.empty() ? "no usable time" : "";
}

void Benchmark::clear_readings() {
  real_ns.clear();
  cpu_ns.clear();
  iterations.clear();
  counters.clear();
}

std::string numbered(const std::string& run_name, std::size_t earlier) {
  return earlier == 0 ? run_name : fmt::format("{} #{}", run_name, earlier + 1);
}

std::string ResultFile::context_value(std::string_view key) const {
  const auto found = context.find(key);
  return found == context.end() ? "" : found->second;
}

std::string ResultFile::title() const {
  const std::string label = context_value(label_key);
  return label.empty() ? name : label;
}

std::vector<std::string> titles_of(std::span<const ResultFile> files) {
  std::map<std::string, std::size_t> seen;
  std::vector<std::string> titles;
  for (const ResultFile& file : files)
    titles.push_back(numbered(file.title(), seen[file.title()]++));
  return titles;
}

void apply_labels(std::span<ResultFile> files, std::span<const std::string> labels) {
  if (labels.size() > files.size()) throw std::runtime_error("there are more --label than results");
  for (std::size_t i = 0; i < labels.size(); ++i) {
    files[i].context[std::string(label_key)] = labels[i];
  }
}

bool is_suite(const ResultFile& file) {
  return file.context.contains("tickbench_format") ||
         std::ranges::any_of(file.benchmarks, [](const Benchmark& benchmark) {
           const auto name = RowName::split(benchmark.name);
           return name && is_ours(name->subject);
         });
}

Series time_per_operation(const Benchmark& benchmark) {
  const auto net = benchmark.counters.find("scheduler_ns");
  if (net != benchmark.counters.end() && !net->second.empty()) return net->second;
  const bool by_cpu = benchmark.counter("cpu_timed") == 1.0 && !benchmark.cpu_ns.empty();
  return divided_by_operations(by_cpu ? benchmark.cpu_ns : benchmark.real_ns, benchmark);
}

Series divided_by_operations(Series times, const Benchmark& benchmark) {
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

std::optional<double> time_spread(const Benchmark& benchmark) {
  if (benchmark.repetitions > 0 || !benchmark.stddev_ns) return spread(benchmark.real_ns);
  const double middle = median(benchmark.real_ns).value_or(0);
  return middle > 0 ? std::optional(*benchmark.stddev_ns / middle) : std::nullopt;
}

}  // namespace tickbench::results
