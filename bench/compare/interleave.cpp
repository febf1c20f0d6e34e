#include "compare/interleave.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "run/rounds.hpp"

namespace tickbench::compare {
namespace {

using Names = std::set<std::string>;

// Small batches keep the two sides of a benchmark close in time.
constexpr std::size_t batch_size = 16;
// The screen lets through changes a little under the threshold: noise may have hidden the rest.
constexpr double screen_share = 0.7;

void append(Series& series, const Series& readings, std::size_t process) {
  for (const Reading& reading : readings) series.push_back({process, reading.value});
}

/// Everything that one contender has reported so far.
class Side {
 public:
  explicit Side(const Contender& contender)
      : contender_(contender), runnable_(contender.benchmarks.begin(), contender.benchmarks.end()) {
    file.name = contender.name;
  }

  bool sample(std::vector<std::string> names) {
    std::erase_if(names, [&](const std::string& name) { return !runnable_.contains(name); });
    if (names.empty()) return true;
    std::optional<ResultFile> result = contender_.sample(names);
    if (!result) return false;
    result->context.erase("mhz_per_cpu");  // It wanders, and would pass for another machine.
    file.context.merge(result->context);
    for (const Benchmark& benchmark : result->benchmarks) add(benchmark);
    return true;
  }

  void forget(const Names& names) {
    for (Benchmark& benchmark : file.benchmarks) {
      if (!names.contains(benchmark.run_name) || !benchmark.usable()) continue;
      benchmark.real_ns.clear();
      benchmark.cpu_ns.clear();
      benchmark.counters.clear();
      benchmark.repetitions = 0;
    }
  }

  ResultFile file;

 private:
  void add(const Benchmark& sampled) {
    const auto [found, is_new] = positions_.try_emplace(sampled.name, file.benchmarks.size());
    if (is_new) file.benchmarks.emplace_back();
    Benchmark& benchmark = file.benchmarks[found->second];
    benchmark.name = sampled.name;
    benchmark.run_name = sampled.run_name;
    const std::size_t process = next_process_++;
    append(benchmark.real_ns, sampled.real_ns, process);
    append(benchmark.cpu_ns, sampled.cpu_ns, process);
    for (const auto& [name, series] : sampled.counters) {
      append(benchmark.counters[name], series, process);
    }
    benchmark.repetitions += sampled.repetitions;
    benchmark.failures += sampled.failures;
    benchmark.skipped = sampled.skipped && benchmark.real_ns.empty();
    if (sampled.usable()) return;
    benchmark.message = sampled.message;
    if (sampled.name == sampled.run_name) runnable_.erase(sampled.run_name);
  }

  const Contender& contender_;
  Names runnable_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::size_t next_process_ = 0;
};

struct Stage {
  const char* activity;
  int processes;
  double first_share, last_share;
};

bool run_stage(std::array<Side, 2>& sides, const Names& names, Stage stage,
               const ShowProgress& show_progress) {
  std::vector<std::vector<std::string>> batches;
  for (const std::string& name : names) {
    if (batches.empty() || batches.back().size() == batch_size) batches.emplace_back();
    batches.back().push_back(name);
  }
  const std::vector<int> visits(batches.size(), stage.processes);
  const std::vector<std::size_t> order = run::shuffled_rounds(visits);
  for (std::size_t step = 0; step < order.size(); ++step) {
    const double done = static_cast<double>(step) / static_cast<double>(order.size());
    show_progress(stage.first_share + done * (stage.last_share - stage.first_share),
                  stage.activity);
    for (const std::size_t side : run::shuffled_rounds({1, 1})) {
      if (!sides[side].sample(batches[order[step]])) return false;
    }
  }
  return true;
}

template <std::predicate<const Change&> Predicate>
Names names_where(const std::array<Side, 2>& sides, Rule rule, Predicate needs_more) {
  Names names;
  for (const Outcome& outcome : judge(sides[0].file, sides[1].file, rule).outcomes) {
    if (std::ranges::any_of(outcome.changes, needs_more)) names.insert(outcome.run_name);
  }
  return names;
}

}  // namespace

InterleavedRun interleave(const std::array<Contender, 2>& contenders, int processes, Rule rule,
                          const ShowProgress& show_progress) {
  std::array sides = {Side(contenders[0]), Side(contenders[1])};
  const auto so_far = [&](bool finished) {
    return InterleavedRun{{sides[0].file, sides[1].file}, finished};
  };
  Names all;
  for (const Contender& side : contenders)
    all.insert(side.benchmarks.begin(), side.benchmarks.end());
  if (!run_stage(sides, all, {"screening", processes, 0, 0.6}, show_progress)) return so_far(false);

  // The readings that made a benchmark a suspect are biased by that very choice, so they go.
  InterleavedRun screened = so_far(false);
  const auto seems_changed = [&](const Change& change) {
    return change.exceeds(screen_share * rule.threshold);
  };
  const Names suspects = names_where(sides, rule, seems_changed);
  for (Side& side : sides) side.forget(suspects);
  if (!run_stage(sides, suspects, {"repeating what changed", 2 * processes, 0.6, 0.9},
                 show_progress)) {
    return screened;
  }

  const Names doubtful = names_where(sides, rule, [&](const Change& change) {
    const bool is_near = seems_changed(change) && !change.exceeds(rule.threshold / screen_share);
    return is_near || change.verdict == Verdict::unconfirmed;
  });
  return so_far(
      run_stage(sides, doubtful, {"settling close calls", 2 * processes, 0.9, 1}, show_progress));
}

}  // namespace tickbench::compare
