// Rank statistics: timings have long tails, so nothing here assumes a bell curve.
#pragma once

#include <optional>
#include <vector>

#include "results/result_file.hpp"

namespace tickbench::results {

struct Interval {
  double low, high;
};

std::optional<double> median(const Series& series);
/// `values` must not be empty.
double median(std::vector<double> values);

/// Half the distance from the 10th to the 90th percentile, as a fraction of the median.
std::optional<double> spread(const Series& series);

/// The median of each process's readings: the independent samples in a series.
Series process_medians(Series series);
/// Their values alone.
std::vector<double> per_process(Series series);
Series process_means(Series series);

/// The two-sided p-value of the Mann-Whitney U test, corrected for ties and continuity.
double u_test(const std::vector<double>& before, const std::vector<double>& after);

/// The 95% Hodges-Lehmann interval for after / before. Needs positive values, and enough of them.
std::optional<Interval> ratio_interval(std::vector<double> before, std::vector<double> after);

}  // namespace tickbench::results
