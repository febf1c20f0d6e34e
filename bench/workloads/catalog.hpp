// Every workload's name, its sizes, and which other programs can run it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickbench {

/// How many sizes a run covers. An executable reads it from the variable below.
enum class Scale { quick, normal, wide };
inline constexpr const char* kScaleVariable = "TICKBENCH_SIZES";
inline constexpr std::array<std::string_view, 3> kScaleNames{"quick", "normal", "wide"};

enum class Sizes {
  batch,        ///< Operations in a batch, over the whole range.
  few_batches,  ///< The same, once inside and once beyond the caches.
  turns,        ///< Operations that may each cost a system call.
  single,
  producers,
  round_trips,
  connections,
  concurrent_timers,
  busy_timers,
  posts_per_second,
  load_percent,
  chain_length,
  pending,
  large_burst,
};

/// Who has the workload besides our loops, as bits.
enum Rivals : unsigned { kNoRival = 0, kNative = 1, kRuntimes = 2, kBrowser = 4 };

inline constexpr std::array<std::string_view, 4> kRuntimeNames{"node", "bun", "deno", "chromium"};

struct CatalogEntry {
  std::string_view name;
  Sizes sizes;
  unsigned rivals;
};

/// In the order of the closing table.
inline constexpr auto kWorkloads = std::to_array<CatalogEntry>({
    {"next_tick_burst", Sizes::batch, kNative | kRuntimes},
    {"next_tick_mixed", Sizes::batch, kNative | kRuntimes},
    {"next_tick_random", Sizes::batch, kNative | kRuntimes},
    {"next_tick_chain", Sizes::batch, kNative | kRuntimes},
    {"microtask_burst", Sizes::batch, kNative | kRuntimes | kBrowser},
    {"microtask_chain", Sizes::few_batches, kRuntimes | kBrowser},
    {"then_chain", Sizes::batch, kRuntimes},
    {"then_fanout", Sizes::batch, kRuntimes},
    {"await", Sizes::batch, kRuntimes},
    {"promise_all", Sizes::batch, kRuntimes},
    {"immediate_burst", Sizes::batch, kNative | kRuntimes},
    {"immediate_chain", Sizes::turns, kNative | kRuntimes},
    {"immediate_chain_io", Sizes::turns, kNative},
    {"message_burst", Sizes::turns, kBrowser},
    {"message_chain", Sizes::turns, kBrowser},
    {"timer_fire", Sizes::batch, kNative | kRuntimes},
    {"timer_cancel", Sizes::batch, kNative | kRuntimes},
    {"timer_churn", Sizes::batch, kNative | kRuntimes},
    {"timer_refresh", Sizes::batch, kNative | kRuntimes},
    {"timer_clamp", Sizes::chain_length, kRuntimes | kBrowser},
    {"post", Sizes::producers, kNative},
    {"ping_pong", Sizes::round_trips, kNative},
    {"echo", Sizes::connections, kNative},

    {"first_use", Sizes::few_batches, kNative},
    {"next_tick_types", Sizes::few_batches, kNative},
    {"capture_0", Sizes::few_batches, kNative},
    {"capture_64", Sizes::few_batches, kNative},
    {"capture_256", Sizes::few_batches, kNative},
    {"capture_string", Sizes::few_batches, kNative},
    {"capture_shared", Sizes::few_batches, kNative},
    {"immediate_clear", Sizes::few_batches, kNative | kRuntimes},
    {"timer_one_delay", Sizes::few_batches, kNative | kRuntimes},
    {"timer_few_delays", Sizes::few_batches, kNative | kRuntimes},
    {"timer_distinct_delays", Sizes::few_batches, kNative | kRuntimes},
    {"timer_interval", Sizes::few_batches, kNative | kRuntimes},
    {"promise_reject", Sizes::few_batches, kRuntimes},
    {"promise_handlers", Sizes::few_batches, kRuntimes},
    {"promise_race", Sizes::few_batches, kRuntimes},
    {"promise_any", Sizes::few_batches, kRuntimes},
    {"promise_all_settled", Sizes::few_batches, kRuntimes},
    {"await_interleaved", Sizes::few_batches, kRuntimes},
    {"await_nested", Sizes::few_batches, kRuntimes},

    {"next_tick_latency", Sizes::single, kNative | kRuntimes},
    {"then_latency", Sizes::single, kRuntimes},
    {"immediate_latency", Sizes::single, kNative | kRuntimes},
    {"timer_lateness", Sizes::concurrent_timers, kNative | kRuntimes},
    {"timer_lateness_microtasks", Sizes::busy_timers, kRuntimes},
    {"timer_lateness_immediates", Sizes::busy_timers, kNative | kRuntimes},
    {"timer_lateness_frames", Sizes::busy_timers, kNoRival},
    {"input_latency_idle", Sizes::single, kNative},
    {"input_latency_microtasks", Sizes::single, kNoRival},
    {"input_latency_immediates", Sizes::single, kNative},
    {"input_latency_frames", Sizes::single, kNoRival},
    {"post_latency", Sizes::posts_per_second, kNative},
    {"post_load", Sizes::load_percent, kNative},

    {"memory_task", Sizes::pending, kNative | kRuntimes},
    {"memory_timer", Sizes::pending, kNative | kRuntimes},
    {"memory_then", Sizes::pending, kRuntimes},
    {"memory_kept", Sizes::large_burst, kRuntimes},
});

/// The end of kWorkloads if there is none by that name.
inline const CatalogEntry* find_workload(std::string_view name) {
  return std::ranges::find(kWorkloads, name, &CatalogEntry::name);
}

/// The sizes at which `subject` runs a workload; none if it sits this scale out.
inline std::vector<std::uint32_t> sizes_of(const CatalogEntry& workload, std::string_view subject,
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
  const bool is_runtime = std::ranges::count(kRuntimeNames, subject) != 0;
  const bool side_row = subject.starts_with("tick.legacy.") ||
                        subject.starts_with("tick.browser.") || subject.ends_with(".cached") ||
                        (is_runtime && (workload.rivals & kNative) != 0);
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
      if (subject != "tick.node.ring") return pick({}, {}, {5'000'000});
      return pick({1'000'000}, {10'000'000}, {5'000'000, 10'000'000});
  }
  return {};
}

inline std::string row_name(std::string_view workload, std::string_view subject,
                            std::uint32_t size) {
  return std::string(workload).append("/").append(subject).append("/") + std::to_string(size);
}

/// Google Benchmark 1.7 can only fail a row, so a skipped one fails with this before its reason.
inline constexpr std::string_view kSkippedPrefix = "skipped: ";

}  // namespace tickbench
