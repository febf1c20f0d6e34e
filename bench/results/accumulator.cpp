#include "results/accumulator.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace tickbench::results {
namespace {

double nanoseconds_in(const std::string& unit) {
  if (unit == "ns" || unit.empty()) return 1;
  if (unit == "us") return 1e3;
  if (unit == "ms") return 1e6;
  if (unit == "s") return 1e9;
  throw std::invalid_argument(
      fmt::format("unknown time_unit \"{:.40}\"; expected ns, us, ms or s", unit));
}

// Files from before 2019 mark an aggregate only by the end of its name.
void infer_from_name(ResultRow& row) {
  if (row.run_type != "iteration" && row.aggregate_name.empty()) {
    for (const std::string_view suffix : {"_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"}) {
      if (!row.name.ends_with(suffix)) continue;
      row.aggregate_name = suffix.substr(1);
    }
  }
  if (!row.aggregate_name.empty()) row.run_type = "aggregate";
  if (!row.run_name.empty()) return;
  row.run_name = row.name;
  if (!row.aggregate_name.empty() && row.name.ends_with("_" + row.aggregate_name)) {
    row.run_name.resize(row.name.size() - row.aggregate_name.size() - 1);
  }
}

void record(Series& series, std::size_t process, double value) {
  if (std::isfinite(value)) series.push_back({process, value});
}

}  // namespace

std::size_t Accumulator::locate(const ResultRow& row, std::size_t process) {
  auto& indexes = by_name_[std::pmr::string(row.run_name)];
  const std::size_t first = indexes.empty() ? file_.benchmarks.size() : indexes.front();
  const auto [entry, is_new] = occurrences_.try_emplace({first, process, row.family, row.instance});
  if (is_new) entry->second = namesakes_[{first, process}]++;
  const std::size_t occurrence = entry->second;
  if (occurrence == indexes.size()) {
    indexes.push_back(file_.benchmarks.size());
    sources_.push_back(Source::none);
    Benchmark& benchmark = file_.benchmarks.emplace_back();
    benchmark.name = benchmark.run_name = row.run_name;
    if (occurrence > 0) benchmark.name += fmt::format(" #{}", occurrence + 1);
    if (occurrence == 1) {
      file_.warnings.push_back(fmt::format(
          "different benchmarks share the name {}; later ones are numbered", row.run_name));
    }
  }
  return indexes[occurrence];
}

void Accumulator::add(ResultRow row, std::size_t run) {
  if (row.name.empty()) throw std::invalid_argument("a benchmark has no \"name\"");
  infer_from_name(row);
  if (row.aggregate_name == "BigO" || row.aggregate_name == "RMS") return;

  const std::size_t process =
      processes_.try_emplace({run, row.process}, processes_.size()).first->second;
  const std::size_t index = locate(row, process);
  Benchmark& benchmark = file_.benchmarks[index];
  const bool is_raw = row.run_type != "aggregate";
  if (benchmark.label.empty()) benchmark.label = std::move(row.label);
  if (is_raw && !row.skipped) ++benchmark.repetitions;
  if (row.failed || row.skipped) {
    if (!benchmark.failed()) benchmark.message = std::move(row.message);
    benchmark.failures += row.failed ? 1 : 0;
    benchmark.skipped = true;
    return;
  }

  const double scale = nanoseconds_in(row.time_unit);
  if (row.aggregate_name == "stddev" && std::isfinite(row.real_time.value_or(NAN) * scale)) {
    benchmark.stddev_ns = *row.real_time * scale;
  }
  const Source source = is_raw                           ? Source::repetitions
                        : row.aggregate_name == "median" ? Source::median
                        : row.aggregate_name == "mean"   ? Source::mean
                                                         : Source::none;
  if (source == Source::none || source < sources_[index]) return;
  if (!row.real_time) throw std::invalid_argument(row.name + " has no \"real_time\"");
  if (*row.real_time < 0) throw std::invalid_argument(row.name + " has a negative \"real_time\"");
  if (std::exchange(sources_[index], source) < source) {
    benchmark.real_ns.clear();
    benchmark.cpu_ns.clear();
    benchmark.counters.clear();
  }
  record(benchmark.real_ns, process, *row.real_time * scale);
  record(benchmark.cpu_ns, process, row.cpu_time.value_or(NAN) * scale);
  for (auto& [name, value] : row.counters) {
    record(benchmark.counters[std::move(name)], process, value);
  }
}

void Accumulator::finish() {
  for (Benchmark& benchmark : file_.benchmarks) {
    benchmark.skipped = benchmark.skipped && !benchmark.failed() && benchmark.real_ns.empty();
  }
}

}  // namespace tickbench::results
