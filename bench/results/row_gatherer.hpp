// Gathers the rows of one run, in any order, into benchmarks.
#pragma once

#include <map>
#include <memory_resource>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "results/result_file.hpp"

namespace tickbench::results {

/// One element of "benchmarks", as written.
struct ResultRow {
  std::optional<std::string> name, run_name, run_type, aggregate_name, time_unit, label, message;
  std::optional<double> real_time, cpu_time, iterations;
  std::optional<double> process, family, instance, threads, repetitions, repetition_index;
  std::optional<bool> failed, skipped;
  std::vector<std::pair<std::string, double>> counters;
};

class RowGatherer {
 public:
  explicit RowGatherer(ResultFile& run) : run_(run) {}

  /// Throws std::invalid_argument on nonsense.
  void add(ResultRow row);

 private:
  /// Where a benchmark's readings came from; a better source replaces a worse one.
  enum class Source { none, mean, median, repetitions };

  std::size_t locate(const ResultRow& row, const std::string& run_name, std::size_t process);

  ResultFile& run_;
  std::vector<Source> sources_;
  // Keeps the indexes' many small nodes from scattering the benchmarks over the heap.
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::map<double, std::size_t> processes_{&arena_};
  std::pmr::unordered_map<std::pmr::string, std::pmr::vector<std::size_t>> by_name_{&arena_};
  // Namesakes are told apart by their indexes, which mean something only within one process.
  // Both maps are keyed by the first benchmark of the name, then the process.
  std::pmr::map<std::tuple<std::size_t, std::size_t, double, double>, std::size_t> occurrences_{
      &arena_};
  std::pmr::map<std::pair<std::size_t, std::size_t>, std::size_t> namesakes_{&arena_};
};

}  // namespace tickbench::results
