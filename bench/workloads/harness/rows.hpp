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

/// The sizes that `--sizes` chose, with commas between them.
inline constexpr const char* chosen_sizes_variable = "TICKBENCH_CHOSEN_SIZES";

inline constexpr std::uint32_t usual_capacity = 1'024;

/// Whether a workload can run at a size that a user chose.
constexpr bool can_run_at(Sizes sizes, std::uint32_t size) {
  const auto within = [size](std::uint32_t low, std::uint32_t high) {
    return low <= size && size <= high;
  };
  switch (sizes) {
    case Sizes::single:
      return size == 1;
    case Sizes::work_between:
    case Sizes::task_work:
      return size <= 1'000'000;
    case Sizes::producers:
      return within(1, 512);
    case Sizes::connections:
    case Sizes::concurrent_timers:
    case Sizes::busy_timers:
      return within(1, 20'000);
    case Sizes::capacity:
    case Sizes::round_trips:
      return within(1, 100'000);
    case Sizes::posts_per_second:
      return within(1'000, 100'000'000);
    case Sizes::chain_length:
      return within(11, 1'000);
    case Sizes::pending:
    case Sizes::large_burst:
      return within(10'000, 10'000'000);
    default:
      return within(1, 10'000'000);
  }
}

/// Powers of two, up to a producer on every core but the loop's. Two always, for their contention.
inline std::vector<std::uint32_t> producer_counts(std::uint32_t cores, Scale scale) {
  const std::uint32_t most = std::max(cores, 3U) - 1;
  std::vector<std::uint32_t> counts{1};
  for (std::uint32_t count = 2; count < most && scale != Scale::quick; count *= 2) {
    counts.push_back(count);
  }
  counts.push_back(most);
  return counts;
}

/// The sizes at which `subject` runs a workload; none if it sits this scale out.
inline std::vector<std::uint32_t> sizes_of(const Descriptor& workload, std::string_view subject,
                                           Scale scale, std::vector<std::uint32_t> chosen = {},
                                           std::uint32_t cores = 1) {
  if (!chosen.empty()) {
    std::ranges::sort(chosen);
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    std::erase_if(chosen, [&](std::uint32_t size) { return !can_run_at(workload.sizes, size); });
    return chosen;
  }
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
                        subject.ends_with(".spinning") || (is_runtime && workload.rivals.native);
  switch (workload.sizes) {
    case Sizes::batch:
      // KJ takes seconds for a million timers.
      return pick(small, side_row || subject == "kj" ? few : range, all);
    case Sizes::few_batches:
      return pick(small, few, all);
    case Sizes::turns:
      return pick(small, side_row || subject == "chromium" ? small : List{100, 1'000, 10'000},
                  {all.begin(), all.end() - 1});
    case Sizes::single:
      return {1};
    case Sizes::work_between:
      return pick(side_row ? List{10'000} : List{0, 10'000},
                  side_row ? List{0, 10'000} : List{0, 1'000, 10'000, 100'000},
                  {0, 100, 1'000, 3'000, 10'000, 30'000, 100'000});
    case Sizes::task_work:
      return pick({100}, side_row ? List{100} : List{0, 10, 30, 100, 300, 1'000},
                  {0, 3, 10, 30, 100, 300, 1'000, 3'000, 10'000});
    case Sizes::capacity:
      return {usual_capacity};
    case Sizes::producers:
      return producer_counts(cores, scale);
    case Sizes::round_trips:
      return {200};
    case Sizes::connections:
      return pick({1, 100}, {1, 100, 1'000, 5'000}, {1, 10, 100, 1'000, 5'000});
    case Sizes::concurrent_timers:
      return {1, 100};
    case Sizes::busy_timers:
      return {10};
    case Sizes::posts_per_second:
      return pick(side_row ? List{100'000} : List{100'000, 10'000'000},
                  {10'000, 100'000, 1'000'000, 10'000'000, 20'000'000},
                  {10'000, 100'000, 1'000'000, 2'000'000, 5'000'000, 10'000'000, 20'000'000});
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
