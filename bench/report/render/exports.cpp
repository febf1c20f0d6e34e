#include "report/render/exports.hpp"

#include <fmt/format.h>

#include <set>

#include "report/contests.hpp"
#include "report/sections/sections.hpp"
#include "support/escape.hpp"
#include "support/json_output.hpp"

namespace tickbench::report {
namespace {

// More distinct counters than this would make the table quadratic in the size of the file.
constexpr std::size_t most_counter_columns = 256;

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
  row["skipped"] = benchmark.skipped();
  row["message"] = benchmark.problem();
  row["label"] = benchmark.label;
  Json& counters = row["counters"] = Json::object();
  for (const auto& [name, series] : benchmark.counters) counters[name] = or_null(median(series));
  return row;
}

}  // namespace

std::string csv_number(std::optional<double> value) {
  return value ? fmt::format("{}", *value) : "";
}

Json describe_file(const ResultFile& file) {
  return {{"name", file.name}, {"context", file.context}, {"warnings", file.warnings}};
}

std::string results_json(std::span<const ResultFile> files) {
  RowWriter writer;
  Json rest;
  for (const ResultFile& file : files) {
    const bool in_suite = is_suite(file);
    for (const Benchmark& row : file.benchmarks) writer.add(describe(row, file, in_suite));
    rest["files"].push_back(describe_file(file));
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
  if (counters.size() > most_counter_columns) {
    throw std::runtime_error(
        fmt::format("{} different counters, and CSV is limited to {}; use JSON", counters.size(),
                    most_counter_columns));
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

}  // namespace tickbench::report
