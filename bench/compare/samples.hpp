// Reduces a process to one reading of each benchmark. Each call gives nothing if it is interrupted.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "compare/options.hpp"
#include "compare/verdicts.hpp"
#include "run/executable.hpp"

namespace tickbench::compare {

using Measure = std::function<run::Measurement(std::span<const std::string>)>;

/// The fastest repetition of each, from one process unless that crashes or hangs.
std::optional<ResultFile> sample_fastest(const Measure& measure,
                                         std::span<const std::string> names);

/// The same from a process for each name.
std::optional<ResultFile> sample_one_by_one(const Measure& measure,
                                            std::span<const std::string> names);

/// The mean of one long run, as the counter of mean_metric(). `sampled` has the readings so far.
std::optional<ResultFile> sample_mean(const run::Executable& executable, const Benchmark& sampled,
                                      const SamplingOptions& options);

}  // namespace tickbench::compare
