#include "results/writer.hpp"

#include <cmath>

#include "results/statistics.hpp"
#include "support/json_output.hpp"

namespace tickbench::results {
namespace {

// Lists and numbers keep their types.
Json context_of(const ResultFile& file) {
  Json written = file.context_json.empty() ? Json::object() : Json::parse(file.context_json);
  Json context = Json::object();
  for (const auto& [key, value] : file.context) {
    if (!is_private_key(key)) context[key] = value;
  }
  for (const auto& [key, value] : written.items()) {
    if (!value.is_string()) context[key] = value;
  }
  return context;
}

// Google Benchmark's own tools want times in every row, failed and skipped ones too.
Json blank_row(const Benchmark& benchmark) {
  return {{"name", benchmark.name},  {"run_name", benchmark.name},
          {"run_type", "iteration"}, {"iterations", 0},
          {"real_time", 0},          {"cpu_time", 0},
          {"time_unit", "ns"}};
}

void add_timed_rows(RowWriter& writer, const Benchmark& benchmark) {
  std::map<std::size_t, Json> rows;
  for (const auto& [process, time] : process_medians(benchmark.real_ns)) {
    Json& row = rows[process] = blank_row(benchmark);
    row["process"] = process;
    row["real_time"] = time;
    if (!benchmark.label.empty()) row["label"] = benchmark.label;
  }
  const auto fill = [&](const Series& series, const auto& set) {
    for (const auto& [process, value] : process_medians(series)) {
      if (const auto row = rows.find(process); row != rows.end()) set(row->second, value);
    }
  };
  fill(benchmark.cpu_ns, [](Json& row, double time) { row["cpu_time"] = time; });
  fill(benchmark.iterations,
       [](Json& row, double count) { row["iterations"] = std::llround(count); });
  // A counter that is named like a field cannot be in the same object.
  for (const auto& counter : benchmark.counters) {
    fill(counter.second, [&](Json& row, double value) { row.emplace(counter.first, value); });
  }
  for (const auto& [process, row] : rows) writer.add(row);
}

}  // namespace

std::string result_json(const ResultFile& file) {
  RowWriter writer;
  for (const Benchmark& benchmark : file.benchmarks) {
    add_timed_rows(writer, benchmark);
    if (!benchmark.failed() && !benchmark.skipped()) continue;
    Json row = blank_row(benchmark);
    row[benchmark.failed() ? "error_occurred" : "skipped"] = true;
    row[benchmark.failed() ? "error_message" : "skip_message"] = benchmark.message;
    writer.add(row);
  }
  return writer.finish({{"context", context_of(file)}});
}

}  // namespace tickbench::results
