#include "report/standing.hpp"

#include <algorithm>
#include <cmath>

#include "report/render/figures.hpp"

namespace tickbench::report {
namespace {

constexpr double least_difference = 1.05;  // The layout of the code alone can do this much.
constexpr double assumed_spread = 0.1;     // For a figure from one process.
constexpr double noisy_spread = 0.25;

// A wide spread comes from one long tail, so all of it may lie on one side of the median.
double margin(Figure figure) {
  return 1 + figure.spread.value_or(assumed_spread) * (figure.is_noisy() ? 2 : 1);
}

}  // namespace

bool Figure::is_noisy() const { return spread > noisy_spread; }

std::optional<Standing> standing_of(Figure figure, Figure other) {
  using enum Standing::Rank;
  if (figure.value <= 0 || other.value <= 0) return std::nullopt;
  const double advantage = other.value / figure.value;
  const bool is_resolved =
      std::abs(other.value - figure.value) > std::max(figure.resolution, other.resolution);
  const double noise = std::max(least_difference, margin(figure) * margin(other));
  if (is_resolved && advantage > noise) return Standing{ahead, advantage};
  if (is_resolved && advantage < 1 / noise) return Standing{behind, advantage};
  return Standing{figure.is_noisy() || other.is_noisy() ? too_noisy : level, advantage};
}

Cell standing_cell(std::optional<Standing> standing, bool is_size) {
  if (!standing) return {};
  switch (standing->rank) {
    case Standing::Rank::ahead:
      return {format_ratio(standing->advantage) + (is_size ? " smaller" : " faster"), Tone::good};
    case Standing::Rank::behind:
      return {format_ratio(1 / standing->advantage) + (is_size ? " larger" : " slower"), Tone::bad};
    case Standing::Rank::level:
      return "level";
    default:
      return {"too noisy to rank", Tone::warning};
  }
}

}  // namespace tickbench::report
