// The rows of a workload, on which the executables and the command that runs them must agree.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/harness/descriptor.hpp"

namespace tickbench {

/// How many sizes a run covers. An executable reads it from the variable below.
enum class Scale { quick, normal, wide };
inline constexpr const char* scale_variable = "TICKBENCH_SIZES";
inline constexpr std::array<std::string_view, 3> scale_names{"quick", "normal", "wide"};

inline constexpr std::array<std::string_view, 4> runtime_names{"node", "bun", "deno", "chromium"};

/// The sizes at which `subject` runs a workload; none if it sits this scale out.
inline std::vector<std::uint32_t> sizes_of(const Descriptor& workload, std::string_view subject,
                                           Scale scale) {
  using List = std::vector<std::uint32_t>;
  const auto pick = [scale](const List& quick, const List& normal, const List& wide) {
    return scale == Scale::quick ? quick : scale == Scale::normal ? normal : wide;
  };
  const List small{1'000};
  const List few{1'000, 100'000};
  const List range{100, 1'000, 10'000, 100'000, 1'000'000};
  const List all{1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000};
  // Rows that decide no comparison of the default loop with its fastest peer get fewer sizes.
  const bool is_runtime = std::ranges::count(runtime_names, subject) != 0;
  const bool side_row = subject.starts_with("tick.legacy.") ||
                        subject.starts_with("tick.browser.") || subject.ends_with(".cached") ||
                        (is_runtime && workload.rivals.native);
  switch (workload.sizes) {
    case Sizes::batch:
      return pick(small, side_row ? few : range, all);
    case Sizes::few_batches:
      return pick(small, few, all);
    case Sizes::turns:
      return pick(small, side_row || subject == "chromium" ? small : List{100, 1'000, 10'000},
                  {all.begin(), all.end() - 1});
    case Sizes::single:
      return {1};
    case Sizes::producers:
      return {1, 2, 4};
    case Sizes::round_trips:
      return {200};
    case Sizes::connections:
      return pick({1, 100}, {1, 100, 1'000, 5'000}, {1, 10, 100, 1'000, 5'000});
    case Sizes::concurrent_timers:
      return {1, 100};
    case Sizes::busy_timers:
      return {10};
    case Sizes::posts_per_second:
      return pick({100'000}, {10'000, 100'000}, {10'000, 100'000, 1'000'000});
    case Sizes::load_percent:
      return pick({10, 50, 90}, {10, 30, 50, 70, 90}, {10, 20, 30, 40, 50, 60, 70, 80, 90});
    case Sizes::chain_length:
      return {20};
    case Sizes::pending:
      return pick({100'000}, {1'000'000}, {1'000'000});
    case Sizes::large_burst:
      // Each of these rows idles for seconds, and a JavaScript burst this large takes gigabytes.
      if (is_runtime || (subject.starts_with("tick.") && subject != "tick.node.ring")) {
        return pick({}, {}, {5'000'000});
      }
      return pick({1'000'000}, {10'000'000}, {5'000'000, 10'000'000});
  }
  return {};
}

inline std::string row_name(std::string_view workload, std::string_view subject,
                            std::uint32_t size) {
  return std::string(workload).append("/").append(subject).append("/") + std::to_string(size);
}

/// Google Benchmark 1.7 can only fail a row, so a skipped one fails with this before its reason.
inline constexpr std::string_view skipped_prefix = "skipped: ";

}  // namespace tickbench
