#include "results/statistics.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <numbers>
#include <utility>

namespace tickbench::results {
namespace {

std::vector<double> values_of(const Series& series) {
  std::vector<double> values(series.size());
  std::ranges::transform(series, values.begin(), &Reading::value);
  return values;
}

double mean(std::vector<double> values) {
  return boost::math::statistics::mean(values.begin(), values.end());
}

Series reduce_each_process(Series series, double (&reduce)(std::vector<double>)) {
  std::ranges::sort(series, {}, &Reading::process);
  Series reduced;
  for (auto first = series.begin(); first != series.end();) {
    const auto last =
        std::ranges::upper_bound(first, series.end(), first->process, {}, &Reading::process);
    reduced.push_back({first->process, reduce(values_of(Series(first, last)))});
    first = last;
  }
  return reduced;
}

double quantile(const std::vector<double>& sorted, double fraction) {
  const double rank = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   rank - std::floor(rank));
}

// The rank-th smallest of all after[j] - before[i], by bisection: listing them is quadratic.
double nth_difference(const std::vector<double>& before, const std::vector<double>& after,
                      double rank) {
  double low = after.front() - before.back();
  double high = after.back() - before.front();
  for (int step = 0; step < 48; ++step) {
    const double middle = (low + high) / 2;
    std::size_t pairs = 0;
    std::size_t reach = 0;
    for (const double value : before) {
      while (reach < after.size() && after[reach] - value <= middle) ++reach;
      pairs += reach;
    }
    (static_cast<double>(pairs) >= rank ? high : low) = middle;
  }
  return high;
}

}  // namespace

double median(std::vector<double> values) { return boost::math::statistics::median(values); }

std::optional<double> median(const Series& series) {
  if (series.empty()) return std::nullopt;
  return series.size() == 1 ? series.front().value : median(values_of(series));
}

std::optional<double> spread(const Series& series) {
  if (series.size() < 2) return std::nullopt;
  std::vector<double> values = values_of(series);
  std::ranges::sort(values);
  const double middle = quantile(values, 0.5);
  if (middle <= 0) return std::nullopt;
  return (quantile(values, 0.9) - quantile(values, 0.1)) / 2 / middle;
}

Series process_medians(Series series) { return reduce_each_process(std::move(series), median); }

Series process_means(Series series) { return reduce_each_process(std::move(series), mean); }

std::vector<double> per_process(Series series) {
  return values_of(process_medians(std::move(series)));
}

double u_test(const std::vector<double>& before, const std::vector<double>& after) {
  std::map<double, std::pair<double, double>> counts;
  for (const double value : before) ++counts[value].first;
  for (const double value : after) ++counts[value].second;
  double u = 0;
  double ties = 0;
  double before_below = 0;
  for (const auto& [value, count] : counts) {
    const double tied = count.first + count.second;
    u += count.second * (before_below + count.first / 2);
    ties += tied * tied * tied - tied;
    before_below += count.first;
  }
  const auto pairs = static_cast<double>(before.size() * after.size());
  const auto total = static_cast<double>(before.size() + after.size());
  const double variance = pairs / 12 * (total + 1 - ties / (total * (total - 1)));
  if (!(variance > 0)) return 1;
  const double z = std::max(std::abs(u - pairs / 2) - 0.5, 0.0) / std::sqrt(variance);
  return std::erfc(z / std::numbers::sqrt2);
}

std::optional<Interval> ratio_interval(std::vector<double> before, std::vector<double> after) {
  constexpr double z_95 = 1.959964;
  const auto pairs = static_cast<double>(before.size() * after.size());
  const auto total = static_cast<double>(before.size() + after.size());
  const double rank = std::floor(pairs / 2 + 0.5 - z_95 * std::sqrt(pairs * (total + 1) / 12));
  if (rank < 1) return std::nullopt;
  for (auto* values : {&before, &after}) {
    std::ranges::sort(*values);
    if (values->front() <= 0) return std::nullopt;
    for (double& value : *values) value = std::log(value);
  }
  return Interval{std::exp(nth_difference(before, after, rank)),
                  std::exp(nth_difference(before, after, pairs + 1 - rank))};
}

}  // namespace tickbench::results
