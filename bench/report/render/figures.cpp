#include "report/render/figures.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace tickbench::report {
namespace {

using Unit = std::pair<double, const char*>;

std::string in_largest_unit(std::optional<double> value, std::initializer_list<Unit> units) {
  if (!value) return "";
  Unit best = *units.begin();
  for (const Unit& unit : units) {
    if (std::abs(*value) >= 0.9995 * unit.first) best = unit;
  }
  return format_number(*value / best.first) + best.second;
}

}  // namespace

std::string format_number(std::optional<double> value) {
  if (!value) return "";
  const double size = std::abs(*value);
  if (size >= 99.95) return format_count(value);
  if (size < 0.9995) return fmt::format("{:.3g}", *value);
  return fmt::format("{:.{}f}", *value, size < 9.995 ? 2 : 1);
}

std::string format_count(std::optional<double> value) {
  if (!value) return "";
  if (!(std::abs(*value) < 1e15)) return fmt::format("{:.3g}", *value);
  return fmt::format("{}{}", *value <= -0.5 ? "-" : "",
                     fmt::group_digits(std::llround(std::abs(*value))));
}

std::string format_time(std::optional<double> nanoseconds) {
  return in_largest_unit(nanoseconds, {{1, " ns"}, {1e3, " µs"}, {1e6, " ms"}, {1e9, " s"}});
}

std::string format_bytes(std::optional<double> bytes) {
  return in_largest_unit(bytes, {{1, " B"}, {1e3, " kB"}, {1e6, " MB"}, {1e9, " GB"}});
}

std::string format_rate(std::optional<double> per_second) {
  return in_largest_unit(per_second, {{1, "/s"}, {1e3, " k/s"}, {1e6, " M/s"}, {1e9, " G/s"}});
}

std::string format_spread(std::optional<double> fraction) {
  return fraction ? fmt::format("±{:.0f}%", std::ceil(*fraction * 100 - 1e-9) + 0.0) : "";
}

std::string format_ratio(std::optional<double> ratio) {
  if (!ratio) return "";
  return (*ratio >= 0.01 && *ratio < 1 ? fmt::format("{:.2f}", *ratio) : format_number(ratio)) +
         "x";
}

std::string format_change(std::optional<double> ratio) {
  if (!ratio) return "";
  const double percent = (*ratio - 1) * 100;
  if (std::abs(percent) < 0.05) return "0.0%";
  return percent >= 1000 ? "+" + format_count(percent) + "%" : fmt::format("{:+.1f}%", percent);
}

std::string format_amount(std::size_t count, const std::string& noun) {
  const char* plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : plural);
}

}  // namespace tickbench::report
