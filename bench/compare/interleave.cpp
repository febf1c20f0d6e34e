#include "compare/interleave.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "results/accumulator.hpp"
#include "run/rounds.hpp"

namespace tickbench::compare {
namespace {

using NameSet = std::set<std::string>;

// Small batches keep the two sides of a benchmark close in time.
constexpr std::size_t batch_size = 16;
constexpr int most_repeats = 5;
// With six a side, a change in the mean can be confirmed.
constexpr std::size_t long_runs_when_in_doubt = 3, most_long_runs = 12;

// In thresholds. The screen lets through changes a little under one: noise may have hidden the
// rest.
constexpr double screened_from = 0.7;
// A verdict stands once the interval reaches no further than this to the threshold's other side.
constexpr double tolerated_overlap = 0.5;
// An interval this wide would not narrow enough within the repeats that are left.
constexpr double hopeless_width = 8;
// A mean this many times the usual time has stalls in it, or noise.
constexpr double stalling_from = 1.5;

/// Everything that one contender has reported so far.
class Side {
 public:
  explicit Side(const Contender& contender)
      : contender_(contender), runnable_(contender.benchmarks.begin(), contender.benchmarks.end()) {
    file().name = contender.name;
    file().context = contender.context;
  }

  ResultFile& file() { return accumulator_.file(); }

  bool sample(std::vector<std::string> names) {
    std::erase_if(names, [&](const std::string& name) { return !runnable_.contains(name); });
    return names.empty() || add(contender_.sample(names));
  }

  bool sample_mean(const std::string& name) {
    if (!contender_.sample_mean || !runnable_.contains(name)) return true;
    return add(
        contender_.sample_mean(*std::ranges::find(file().benchmarks, name, &Benchmark::run_name)));
  }

  void forget(const NameSet& names) {
    for (Benchmark& benchmark : file().benchmarks) {
      if (!names.contains(benchmark.run_name) || !benchmark.usable()) continue;
      benchmark.clear_readings();
      benchmark.repetitions = 0;
    }
  }

 private:
  bool add(std::optional<ResultFile> result) {
    if (!result) return false;
    NameSet lost, timed;
    for (const Benchmark& benchmark : result->benchmarks) {
      (benchmark.failures + benchmark.skips > 0 ? lost : timed).insert(benchmark.run_name);
    }
    for (const std::string& name : lost) {
      if (!timed.contains(name)) runnable_.erase(name);  // Else a namesake still needs it.
    }
    accumulator_.add(std::move(*result));
    file().context.erase("mhz_per_cpu");  // It wanders, and would pass for another machine.
    return true;
  }

  const Contender& contender_;
  NameSet runnable_;
  results::Accumulator accumulator_;
};

bool is_settled(const Change& change, double threshold) {
  if (change.verdict == Verdict::unconfirmed) return false;
  const bool is_too_small_to_count = change.before * threshold < change.metric.resolution;
  if (!change.interval || is_too_small_to_count) return true;
  const auto [low, high] = *change.interval;
  return change.verdict == Verdict::same
             ? std::max(1 - low, high - 1) <= (1 + tolerated_overlap) * threshold
             : std::max(low - 1, 1 - high) >= (1 - tolerated_overlap) * threshold;
}

bool is_hopeless(const Change& change, double threshold) {
  return !change.interval ||
         change.interval->high / change.interval->low > 1 + hopeless_width * threshold;
}

bool needs_another_long_run(const Outcome& outcome) {
  const auto mean = std::ranges::find(outcome.changes, mean_metric().key,
                                      [](const Change& change) { return change.metric.key; });
  if (mean == outcome.changes.end()) return false;
  if (mean->verdict != Verdict::same) return mean->verdict == Verdict::unconfirmed;
  // One unlucky run of the old side could hide the new one's stalls.
  const bool is_in_doubt =
      mean->processes_after > 1 || mean->after > stalling_from * outcome.changes.front().after;
  return is_in_doubt && mean->processes_after < long_runs_when_in_doubt;
}

class Interleaver {
 public:
  Interleaver(const std::array<Contender, 2>& contenders, const Rule& rule,
              const ShowProgress& progress)
      : sides_{Side(contenders[0]), Side(contenders[1])}, rule_(rule), show_progress_(progress) {}

  InterleavedRun run(const NameSet& all, int processes) {
    if (!run_rounds(all, processes, {"screening", 0, 0.3})) return so_far(false);

    // The readings that made a benchmark a suspect are biased by that very choice, so they go.
    InterleavedRun screened = so_far(false);
    NameSet suspects = names_with([&](const Change& change) {
      return change.exceeds(screened_from * rule_.threshold) ||
             !is_settled(change, rule_.threshold);
    });
    for (Side& side : sides_) side.forget(suspects);
    if (!run_rounds(suspects, 2 * processes, {"repeating what changed", 0.3, 0.5})) return screened;

    for (int repeat = 1; repeat < most_repeats; ++repeat) {
      suspects = names_with([&](const Change& change) {
        return !is_settled(change, rule_.threshold) &&
               (repeat == 1 || !is_hopeless(change, rule_.threshold));
      });
      const double done = 0.5 + 0.1 * repeat / most_repeats;
      if (!run_rounds(suspects, 2 * processes, {"settling close calls", done, done})) {
        return so_far(false);
      }
    }
    return so_far(look_for_stalls());
  }

 private:
  struct Stage {
    const char* activity;
    double first_share, last_share;
  };

  InterleavedRun so_far(bool finished) { return {{sides_[0].file(), sides_[1].file()}, finished}; }

  template <std::predicate<const Outcome&> Predicate>
  NameSet names_where(Predicate holds) {
    NameSet names;
    for (const Outcome& outcome : judge(sides_[0].file(), sides_[1].file(), rule_).outcomes) {
      if (holds(outcome)) names.insert(outcome.run_name);
    }
    return names;
  }

  template <std::predicate<const Change&> Predicate>
  NameSet names_with(Predicate holds) {
    return names_where(
        [&](const Outcome& outcome) { return std::ranges::any_of(outcome.changes, holds); });
  }

  // Each round takes every item once, and both sides take an item one after the other.
  template <std::predicate<Side&, std::size_t> Sample>
  bool in_turns(std::size_t items, int rounds, Stage stage, Sample sample) {
    const std::vector<std::size_t> order = run::shuffled_rounds(std::vector(items, rounds));
    for (std::size_t step = 0; step < order.size(); ++step) {
      const double done = static_cast<double>(step) / static_cast<double>(order.size());
      show_progress_(std::lerp(stage.first_share, stage.last_share, done), stage.activity);
      for (const std::size_t side : run::shuffled_rounds({1, 1})) {
        if (!sample(sides_[side], order[step])) return false;
      }
    }
    return true;
  }

  bool run_rounds(const NameSet& names, int processes, Stage stage) {
    std::vector<std::vector<std::string>> batches;
    for (const std::string& name : names) {
      if (batches.empty() || batches.back().size() == batch_size) batches.emplace_back();
      batches.back().push_back(name);
    }
    return in_turns(batches.size(), processes, stage,
                    [&](Side& side, std::size_t batch) { return side.sample(batches[batch]); });
  }

  bool look_for_stalls() {
    NameSet open = names_where([](const Outcome& outcome) {
      return outcome.ratio() && outcome.verdict != Verdict::slower;
    });
    for (std::size_t runs = 0; runs < most_long_runs && !open.empty(); ++runs) {
      const std::vector<std::string> names(open.begin(), open.end());
      const Stage stage{"looking for stalls", runs == 0 ? 0.6 : 0.95, 0.95};
      const auto sample = [&](Side& side, std::size_t i) { return side.sample_mean(names[i]); };
      if (!in_turns(names.size(), 1, stage, sample)) return false;
      open = names_where(needs_another_long_run);
    }
    return true;
  }

  std::array<Side, 2> sides_;
  const Rule& rule_;
  const ShowProgress& show_progress_;
};

}  // namespace

InterleavedRun interleave(const std::array<Contender, 2>& contenders, int processes,
                          const Rule& rule, const ShowProgress& show_progress) {
  NameSet all;
  for (const Contender& side : contenders) {
    all.insert(side.benchmarks.begin(), side.benchmarks.end());
  }
  return Interleaver(contenders, rule, show_progress).run(all, processes);
}

}  // namespace tickbench::compare
