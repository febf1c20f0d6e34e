// Samples two programs in turns, and samples again whatever seems to have changed.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compare/verdicts.hpp"
#include "results/result_file.hpp"

namespace tickbench::compare {

/// One side of a comparison.
struct Contender {
  std::string name;
  std::vector<std::string> benchmarks;
  /// Measures these benchmarks once, in a fresh process. Returns nothing to call the whole off.
  std::function<std::optional<ResultFile>(std::span<const std::string>)> sample;
  /// The same for the mean of one long run, given the readings so far. May be null.
  std::function<std::optional<ResultFile>(const Benchmark&)> sample_mean{};
  /// What is known of the build beyond what its samples say.
  ResultFile::Context context{};
};

struct InterleavedRun {
  std::array<ResultFile, 2> sides;
  bool finished = true;
};

/// Gets the share of the work that is done, 0 to 1, and what is running.
using ShowProgress = std::function<void(double, std::string_view)>;

/// Screens every benchmark with `processes` a side. Those that seem changed are measured anew with
/// twice as many, again and again while that leaves doubt. Then long runs look for stalls.
InterleavedRun interleave(const std::array<Contender, 2>& contenders, int processes,
                          const Rule& rule, const ShowProgress& show_progress);

}  // namespace tickbench::compare
