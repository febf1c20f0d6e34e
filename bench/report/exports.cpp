#include "report/exports.hpp"

#include <fmt/core.h>

#include <set>

#include "report/escape.hpp"
#include "report/json_output.hpp"
#include "report/sections.hpp"
#include "report/suite.hpp"

namespace tickbench {
namespace {

// More distinct counters than this would make the table quadratic in the size of the file.
constexpr std::size_t kMostCounterColumns = 256;

std::string csv_number(std::optional<double> value) {
  return value ? fmt::format("{}", *value) : "";
}

std::optional<double> ns_per_op(const Benchmark& benchmark, bool in_suite) {
  return in_suite ? median(time_per_operation(benchmark)) : std::nullopt;
}

Json describe(const Benchmark& benchmark, const ResultFile& file, bool in_suite) {
  Json row;
  row["name"] = benchmark.name;
  row["file"] = file.name;
  row["median_ns"] = or_null(median(benchmark.real_ns));
  row["cpu_ns"] = or_null(median(benchmark.cpu_ns));
  row["ns_per_op"] = or_null(ns_per_op(benchmark, in_suite));
  row["spread"] = or_null(time_spread(benchmark));
  row["repetitions"] = benchmark.repetitions;
  row["processes"] = per_process(benchmark.real_ns).size();
  row["failed"] = benchmark.failed();
  row["skipped"] = benchmark.skipped;
  row["message"] = benchmark.problem();
  row["label"] = benchmark.label;
  Json& counters = row["counters"] = Json::object();
  for (const auto& [name, series] : benchmark.counters) counters[name] = or_null(median(series));
  return row;
}

Json describe(const Change& change) {
  Json row;
  row["metric"] = change.metric->key;
  row["verdict"] = name_of(change.verdict);
  row["old"] = change.before;
  row["new"] = change.after;
  row["ratio"] = or_null(change.ratio);
  row["interval"] = change.interval ? Json{change.interval->low, change.interval->high} : Json();
  row["p_value"] = or_null(change.p_value);
  row["processes"] = {change.processes_before, change.processes_after};
  return row;
}

Json describe(const ResultFile& file) {
  return {{"name", file.name}, {"context", file.context}, {"warnings", file.warnings}};
}

/// Writes `{"benchmarks": [...], ...}` a row a line, without holding every row as a tree.
class RowWriter {
 public:
  void add(const Json& row) { rows_.append(rows_.empty() ? "\n" : ",\n").append(serialise(row)); }
  std::string finish(const Json& other_members) const {
    return "{\"benchmarks\":[" + rows_ + "\n],\n" + serialise(other_members).substr(1) + '\n';
  }

 private:
  std::string rows_;
};

}  // namespace

std::string results_json(std::span<const ResultFile> files) {
  RowWriter writer;
  Json rest;
  for (const ResultFile& file : files) {
    const bool in_suite = is_suite(file);
    for (const Benchmark& row : file.benchmarks) writer.add(describe(row, file, in_suite));
    rest["files"].push_back(describe(file));
  }
  return writer.finish(rest);
}

std::string results_csv(std::span<const ResultFile> files) {
  std::set<std::string_view> counters;
  for (const ResultFile& file : files) {
    for (const Benchmark& benchmark : file.benchmarks) {
      for (const auto& [name, series] : benchmark.counters) counters.insert(name);
    }
  }
  if (counters.size() > kMostCounterColumns) {
    throw std::runtime_error(
        fmt::format("{} different counters, and CSV is limited to {}; use JSON", counters.size(),
                    kMostCounterColumns));
  }
  std::string out = "name,file,median_ns,cpu_ns,ns_per_op,spread,repetitions,problem,label";
  for (const std::string_view name : counters) out += ',' + escape_csv(name);
  out += '\n';
  for (const ResultFile& file : files) {
    const bool in_suite = is_suite(file);
    for (const Benchmark& row : file.benchmarks) {
      out += fmt::format("{},{},{},{},{},{},{},{},{}", escape_csv(row.name), escape_csv(file.name),
                         csv_number(median(row.real_ns)), csv_number(median(row.cpu_ns)),
                         csv_number(ns_per_op(row, in_suite)), csv_number(time_spread(row)),
                         row.repetitions, escape_csv(row.problem()), escape_csv(row.label));
      for (const std::string_view name : counters) out += ',' + csv_number(row.counter(name));
      out += '\n';
    }
  }
  return out;
}

std::string comparison_json(const Comparison& comparison, std::span<const ResultFile, 2> sides) {
  RowWriter writer;
  for (const Outcome& outcome : comparison.outcomes) {
    Json row;
    row["name"] = outcome.name;
    row["verdict"] = name_of(outcome.verdict);
    row["ratio"] = or_null(outcome.ratio());
    row["note"] = outcome.note;
    Json& metrics = row["metrics"] = Json::array();
    for (const Change& change : outcome.changes) metrics.push_back(describe(change));
    writer.add(row);
  }
  return writer.finish({{"regressed", comparison.regressed()},
                        {"geometric_mean", or_null(comparison.geometric_mean)},
                        {"drift", or_null(comparison.drift)},
                        {"threshold", comparison.rule.threshold},
                        {"interleaved", comparison.rule.interleaved},
                        {"differences", context_differences(sides[0], sides[1])},
                        {"old", describe(sides[0])},
                        {"new", describe(sides[1])}});
}

std::string comparison_csv(const Comparison& comparison) {
  std::string out = "name,metric,verdict,old,new,ratio,ratio_low,ratio_high,note\n";
  for (const Outcome& outcome : comparison.outcomes) {
    const std::string name = escape_csv(outcome.name);
    const std::string note = escape_csv(outcome.note);
    if (outcome.changes.empty()) {
      out += fmt::format("{},,{},,,,,,{}\n", name, name_of(outcome.verdict), note);
    }
    for (const Change& change : outcome.changes) {
      const auto& interval = change.interval;
      out += fmt::format(
          "{},{},{},{},{},{},{},{}\n", name, change.metric->key, name_of(change.verdict),
          change.before, change.after, csv_number(change.ratio),
          interval ? fmt::format("{},{}", interval->low, interval->high) : ",", note);
    }
  }
  return out;
}

}  // namespace tickbench
