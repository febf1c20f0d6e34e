#include "workloads/harness/trial.hpp"

#include <benchmark/benchmark.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

#include "replay/recordings.hpp"
#include "workloads/harness/allocations.hpp"
#include "workloads/harness/clocks.hpp"
#include "workloads/harness/rows.hpp"
#include "workloads/harness/topology.hpp"

namespace tickbench {
namespace {

struct Row {
  Descriptor workload;
  std::string subject;
  void (*body)(Trial&);
  Traits traits;
  Build build;
};

std::vector<Row>& rows() {
  static std::vector<Row> added;
  return added;
}

bool any_row_failed = false;

void run_checked(const Trial::Batch& batch) {
  if (!batch()) throw std::runtime_error("tasks were lost, repeated or reordered");
}

// Adds what was used since `before`. A counter that has dropped out meanwhile stays out.
void add_since(Usage& total, const Usage& before) {
  for (const auto& [name, count] : usage_so_far()) {
    if (before.contains(name)) total[name] += count - before.at(name);
  }
}

// A subject that allocates is not warm after one batch: it may give its first or second burst's
// memory back, or take several small batches to go once round its buffers.
void warm_up(const Trial::Batch& batch) {
  constexpr std::int64_t shortest_ns = 200'000;
  constexpr std::int64_t longest_ns = 20'000'000;
  constexpr int further_batches = 3;
  const std::uint64_t before = allocations();
  run_checked(batch);
  if (allocations() == before) return;
  const std::int64_t start = now_ns();
  for (int done = 0; now_ns() - start < (done < further_batches ? longest_ns : shortest_ns);
       ++done) {
    run_checked(batch);
  }
}

Scale scale_from_environment() {
  const char* name = std::getenv(scale_variable);
  if (name == nullptr) return Scale::normal;
  const auto* found = std::ranges::find(scale_names, name);
  if (found == scale_names.end()) {
    throw std::invalid_argument(std::string(scale_variable) + " must be quick, normal or wide");
  }
  return static_cast<Scale>(found - scale_names.begin());
}

std::vector<std::uint32_t> chosen_sizes() {
  const char* text = std::getenv(chosen_sizes_variable);
  std::istringstream list(text == nullptr ? "" : text);
  std::vector<std::uint32_t> sizes;
  for (std::uint32_t size = 0; list >> size; list.ignore()) sizes.push_back(size);
  if (!list.eof()) {
    throw std::invalid_argument(std::string(chosen_sizes_variable) + " must be numbers and commas");
  }
  return sizes;
}

void register_size(const Row& row, std::uint32_t size) {
  const auto weaker = shortfall(row.traits, row.workload, size);
  if (!weaker) return;
  // A failure sticks: Google Benchmark crashes if a good repetition follows a failed one.
  auto run = [body = row.body, shared = Trial::Row{std::string(row.workload.name), size},
              weaker = *weaker, is_optimised = row.build.is_optimised,
              failure = std::optional<std::string>()](benchmark::State& state) mutable {
    try {
      Trial trial(state, shared);
      // The report looks for it at the start of the label.
      if (!weaker.empty()) trial.label("weaker: " + weaker);
      if (!failure) body(trial);
      if (!is_optimised) {
        trial.label("built without optimisation, so not ranked");
        trial.counter("unoptimised", 1);
      }
    } catch (const std::exception& error) {
      failure = error.what();
      any_row_failed |= !failure->starts_with(skipped_prefix);
    }
    if (failure) state.SkipWithError(failure->c_str());
  };
  benchmark::RegisterBenchmark(row_name(row.workload.name, row.subject, size).c_str(), run);
}

// Of the least optimised file that added a row.
void describe_build() {
  if (rows().empty()) return;
  const Build build = std::ranges::min_element(rows(), {}, [](const Row& row) {
                        return row.build.is_optimised;
                      })->build;
  add_context(std::string("built_") + program_invocation_short_name,
              std::string(build.compiler)
                  .append(build.is_optimised ? ", optimised" : ", not optimised")
                  .append(build.has_assertions ? ", with assertions" : ""));
}

// A subject that plays the shipped recordings plays the user's too.
void register_added_replays() {
  for (const std::string& name : replay::added_workloads()) {
    std::set<std::string> subjects;
    for (Row row : rows()) {
      if (!replay::is_replay(row.workload.name) || !subjects.insert(row.subject).second) continue;
      row.workload.name = name;
      register_size(row, 1);
    }
  }
}

void register_rows() {
  const Scale scale = scale_from_environment();
  const auto chosen = chosen_sizes();
  const auto cores = static_cast<std::uint32_t>(Topology::of_this_thread().cores);
  for (const Row& row : rows()) {
    if (row.subject.empty() || row.subject.find_first_of("/\n") != std::string::npos) {
      throw std::invalid_argument("a subject needs a one-line name with no '/': " + row.subject);
    }
    for (const auto size : sizes_of(row.workload, row.subject, scale, chosen, cores)) {
      register_size(row, size);
    }
  }
  register_added_replays();
}

}  // namespace

void Trial::time(std::uint64_t operations, const Batch& batch) {
  warm_up(batch);
  run_timed(operations, batch, true);
  if (!std::exchange(row_.is_traced, true)) {
    if (const auto calls = count_system_calls([&batch] { run_checked(batch); })) {
      row_.system_calls_per_operation =
          static_cast<double>(*calls) / static_cast<double>(operations);
    }
  }
  if (const auto calls = row_.system_calls_per_operation) counter("syscalls_per_op", *calls);
}

void Trial::time_cold(std::uint64_t operations, const Batch& batch) {
  run_timed(operations, batch, false);
}

void Trial::run_timed(std::uint64_t operations, const Batch& batch, bool is_warm) {
  Usage used;
  const Usage before = usage_so_far();
  timing_ = true;
  for ([[maybe_unused]] auto iteration : state_) run_checked(batch);
  timing_ = false;
  add_since(used, before);
  // A cold batch's are mostly those of setting up.
  if (!is_warm) used.erase("allocs_per_op");
  const auto all = static_cast<double>(operations) * static_cast<double>(state_.iterations());
  for (const auto& [name, count] : used) {
    counter(std::string(name), (count - untimed_usage_[name]) / all);
  }
  counter("ops", static_cast<double>(operations));
}

void Trial::untimed(const std::function<void()>& work) {
  if (!timing_) return work();
  state_.PauseTiming();
  const Usage before = usage_so_far();
  work();
  add_since(untimed_usage_, before);
  state_.ResumeTiming();
}

void Trial::counter(const std::string& name, double value) { state_.counters[name] = value; }

void Trial::label(std::string_view text) {
  state_.SetLabel(label_.append(label_.empty() ? "" : "; ").append(text));
}

void Trial::skip(const std::string& reason) {
  throw std::runtime_error(std::string(skipped_prefix) + reason);
}

void add_row(const Descriptor& workload, std::string_view subject, void (*body)(Trial&),
             const Traits& traits, Build build) {
  rows().push_back({workload, std::string(subject), body, traits, build});
}

void add_context(const std::string& key, const std::string& value) {
  benchmark::AddCustomContext(key, value);
}

int run_benchmarks(int argc, char** argv) {
  constexpr int bad_usage = 2;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return bad_usage;
  try {
    register_rows();
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return bad_usage;
  }
  describe_build();
  usage_so_far();  // Opens the counters, which later threads inherit.
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  if (matched == 0) return bad_usage;
  return any_row_failed ? 1 : 0;
}

}  // namespace tickbench
