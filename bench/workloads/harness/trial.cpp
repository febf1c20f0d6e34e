#include "workloads/harness/trial.hpp"

#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>
#include <vector>

#include "replay/recordings.hpp"
#include "workloads/harness/allocations.hpp"
#include "workloads/harness/clocks.hpp"
#include "workloads/harness/rows.hpp"

namespace tickbench {
namespace {

struct Row {
  Descriptor workload;
  std::string subject;
  void (*body)(Trial&);
};

std::vector<Row>& rows() {
  static std::vector<Row> added;
  return added;
}

bool any_row_failed = false;

// Returns the batch's allocations.
std::uint64_t run_checked(const Trial::Batch& batch) {
  const std::uint64_t before = thread_allocations;
  if (!batch()) throw std::runtime_error("tasks were lost, repeated or reordered");
  return thread_allocations - before;
}

// A subject that allocates is not warm after one batch: it may give its first or second burst's
// memory back, or take several small batches to go once round its buffers.
void warm_up(const Trial::Batch& batch) {
  constexpr std::int64_t shortest_ns = 200'000;
  constexpr std::int64_t longest_ns = 20'000'000;
  constexpr int further_batches = 3;
  if (run_checked(batch) == 0) return;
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

void register_size(const Row& row, std::uint32_t size) {
  // A failure sticks: Google Benchmark crashes if a good repetition follows a failed one.
  auto run = [body = row.body, workload = std::string(row.workload.name), size,
              failure = std::optional<std::string>()](benchmark::State& state) mutable {
    try {
      Trial trial(state, workload, size);
      if (!failure) body(trial);
    } catch (const std::exception& error) {
      failure = error.what();
      any_row_failed |= !failure->starts_with(skipped_prefix);
    }
    if (failure) state.SkipWithError(failure->c_str());
  };
  benchmark::RegisterBenchmark(row_name(row.workload.name, row.subject, size).c_str(), run);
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
  for (const Row& row : rows()) {
    if (row.subject.empty() || row.subject.find_first_of("/\n") != std::string::npos) {
      throw std::invalid_argument("a subject needs a one-line name with no '/': " + row.subject);
    }
    for (const auto size : sizes_of(row.workload, row.subject, scale)) register_size(row, size);
  }
  register_added_replays();
}

}  // namespace

void Trial::time(std::uint64_t operations, const Batch& batch) {
  warm_up(batch);
  timing_ = true;
  std::uint64_t allocations = 0;
  for ([[maybe_unused]] auto iteration : state_) allocations += run_checked(batch);
  counter("ops", static_cast<double>(operations));
  if (counts_allocations()) {
    counter("allocs_per_op", static_cast<double>(allocations) / static_cast<double>(operations) /
                                 static_cast<double>(state_.iterations()));
  }
}

void Trial::time_cold(std::uint64_t operations, const Batch& batch) {
  timing_ = true;
  for ([[maybe_unused]] auto iteration : state_) run_checked(batch);
  counter("ops", static_cast<double>(operations));
}

void Trial::untimed(const std::function<void()>& work) {
  if (timing_) state_.PauseTiming();
  work();
  if (timing_) state_.ResumeTiming();
}

void Trial::counter(const std::string& name, double value) { state_.counters[name] = value; }

void Trial::label(std::string_view text) {
  state_.SetLabel(label_.append(label_.empty() ? "" : "; ").append(text));
}

void Trial::weaker(std::string_view reason) {
  if (reason.empty()) return;
  // The report looks for it at the start of the label.
  const std::string others = std::exchange(label_, {});
  label(std::string("weaker: ").append(reason));
  if (!others.empty()) label(others);
}

void Trial::skip(const std::string& reason) {
  throw std::runtime_error(std::string(skipped_prefix) + reason);
}

void add_row(const Descriptor& workload, std::string_view subject, void (*body)(Trial&)) {
  rows().push_back({workload, std::string(subject), body});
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
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  if (matched == 0) return bad_usage;
  return any_row_failed ? 1 : 0;
}

}  // namespace tickbench
